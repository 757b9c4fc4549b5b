/* A node of a thread's call tree (tree.h). */
#ifndef PROF_RECORD_NODE_H
#define PROF_RECORD_NODE_H

#include "record/stats.h"

struct node {
  uint64_t count;
  /* Self time: the ticks of this node's ended ranges, less those of the ranges directly inside
   * them. It may wrap below 0 while one of its ranges is open. */
  uint64_t self;
  uint32_t key; /* random; see tree_probe */
  uint32_t depth;
  struct label *label; /* NULL at the root */
  struct node *parent;
  struct node *next; /* in order of creation, so after its parent */
  uint32_t merged;   /* its index in the snapshot that is being taken */

  /* For folding.h. */
  uint32_t newest_label_depth; /* of the last node on its path whose label was new to the path */
  uint64_t label_set;          /* a hash of the distinct labels on its path */
  struct node *outer;          /* the nearest ancestor with the same label, or NULL */
  struct label_stats *stats;
  SLOTS;
};

/* Whether the node holds a label's direct calls of itself. Reports show those in its parent. */
static inline bool node_is_self_call(const struct node *node) {
  return node->outer && node->outer == node->parent;
}

#endif
