/* Keeps a call tree finite under recursion. A call always has a node under its caller's. What may
 * fold is where its callees go: under another node with the same label, whose path holds the same
 * set of labels. So every link in the tree is a call that was made, and all of a label's time lies
 * on paths that hold it. Used only under the claim of the recorder that holds the tree.
 *
 * That other node is normally an ancestor, with no label entered for the first time since. In
 * a > b > a > b, the second b folds into the first. The second a does not, or b would lose time.
 *
 * Many labels that call each other still give a path for each order of entering them. So a large
 * tree is regrouped: from then on, the other node need not be an ancestor. */
#ifndef PROF_RECORD_FOLDING_H
#define PROF_RECORD_FOLDING_H

#include "record/node.h"

enum { NODES_BEFORE_REGROUPING = 100000 };

struct folding {
  struct node *root;
  struct label_stats *all_stats;
  struct arena *arena;
  size_t node_count;
  struct node *cursor; /* see move_cursor; NULL while it moves */
  struct group *groups;
  bool has_regrouped;
};

/* Sets the fields of a new node that depend on its ancestors. */
void folding_start_node(struct folding *folding, struct node *node);

/* The node under which the callees of `caller` go. Usually that is itself. */
struct node *folding_parent_for(struct folding *folding, struct node *caller);

#endif
