/* One thread's call tree, and its figures for each label. Used only under the claim of the
 * recorder that holds it. */
#ifndef PROF_RECORD_TREE_H
#define PROF_RECORD_TREE_H

#include "base/memory.h"
#include "record/labels.h"
#include "record/stats.h"

struct node {
  uint64_t count;
  uint64_t self; /* ticks during which it was the innermost range */
  uint32_t key;  /* random; see tree_slot */
  struct label *label;
  struct node *parent;
  struct node *far_ancestor; /* these links reach any ancestor in logarithmic time */
  uint32_t depth;
  struct node *next;         /* in order of creation, so after its parent */
  struct work *_Atomic work; /* NULL until it has caused some */
  uint32_t merged;           /* for a snapshot's use */
};

/* Where a range goes: entering `label` under `parent` leads to `node`, which is a child of the
 * parent or, under recursion, the ancestor with that label. */
struct edge {
  const struct node *parent;
  const struct label *label;
  struct node *node;
  struct label_stats *stats;
};

enum { TREE_FIRST_EDGE_BITS = 4 };

struct tree {
  struct edge *edges; /* open addressing; at most half full */
  uint32_t edge_mask;
  size_t edge_count, path_count, node_count;
  struct arena *arena;
  struct node root, other, *last_node;
  struct label_stats other_stats; /* heads the list of all the stats */
  struct edge first_edges[1 << TREE_FIRST_EDGE_BITS];
};

void tree_start(struct tree *tree, struct arena *arena);

/* Zeroes the figures, and keeps the shape. */
void tree_clear(struct tree *tree);

/* The edge, or the empty slot where it belongs, whose `parent` is NULL. Keys are used since
 * addresses come at even steps, and for some steps any cheap hash of them clusters. */
ALWAYS_INLINE struct edge *tree_slot_by_key(const struct tree *tree, const struct node *parent,
                                            const struct label *label, uint32_t label_key) {
  for (uint32_t index = parent->key + label_key;; index++) {
    struct edge *edge = &tree->edges[index & tree->edge_mask];
    if (LIKELY(edge->parent == parent && edge->label == label) || !edge->parent) return edge;
  }
}

ALWAYS_INLINE struct edge *tree_slot(const struct tree *tree, const struct node *parent,
                                     const struct label *label) {
  return tree_slot_by_key(tree, parent, label, label_key(label));
}

/* These two make what is missing. Past a limit they give the (other) stats, or the (other) node. */
struct label_stats *tree_stats(struct tree *tree, struct label *label);
struct edge tree_edge(struct tree *tree, struct node *parent, struct label *label);

#endif
