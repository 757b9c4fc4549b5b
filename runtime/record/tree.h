/* One thread's call tree, and its figures for each label. Used only under the claim of the
 * recorder that holds it. */
#ifndef PROF_RECORD_TREE_H
#define PROF_RECORD_TREE_H

#include "record/folding.h"

/* A call edge: entering `label` under `parent` leads to `node`. That is a child of the parent or,
 * under recursion, of the node that the parent folds into. */
struct edge {
  const struct node *parent; /* NULL in an empty entry of the table */
  const struct label *label;
  struct node *node;
  struct label_stats *stats;
};

struct tree {
  /* A hash table with linear probing, at most half full. It has half as many entries again at its
   * end, so that no probe wraps round. */
  struct edge *edges;
  uint32_t offset_mask; /* turns a hash into an entry's offset in bytes */
  size_t entry_count, node_count;
  struct arena *arena;
  struct node *root, *other, *last_node;
  struct label_stats *other_stats; /* heads the list of all the stats */
  struct folding folding;
};

/* False if memory ran out. */
bool tree_start(struct tree *tree, struct arena *arena);

/* Zeroes the figures, and keeps the shape. */
void tree_clear(struct tree *tree);

/* Returns the edge, or the empty entry where it belongs. The hash adds two random keys. Addresses
 * would not do: they are evenly spaced, and any cheap hash of them clusters for some spacings. */
ALWAYS_INLINE struct edge *tree_probe(const struct tree *tree, const struct node *parent,
                                      const struct label *label, uint32_t label_key) {
  struct edge *edge =
      (struct edge *)((char *)tree->edges + ((parent->key + label_key) & tree->offset_mask));
  for (;; edge++) {
    if (LIKELY(edge->parent == parent && edge->label == label)) return edge;
    SIGNAL_FENCE(); /* saves a register, by making the compiler load `parent` again */
    if (!edge->parent) return edge;
  }
}

static inline bool node_is_hidden(const struct node *node) {
  return node->label && node->label->is_hidden;
}

/* These two make what is missing. Past a limit they give the (other) stats, or the (other) node. */
struct label_stats *tree_stats(struct tree *tree, struct label *label);
struct edge tree_edge(struct tree *tree, struct node *caller, struct label *label);

extern HIDDEN struct limit tree_limit;

#endif
