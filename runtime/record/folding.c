#include "record/folding.h"

/* A hash trie, with the first node that was seen for each label and set of labels. */
struct group {
  struct node *node;
  struct group *children[2];
};

/* Makes each label's `nearest_node` the deepest of its nodes on the path to `target`. Walking that
 * whole path for each new node would take quadratic time in a deep tree. So this updates only the
 * part that differs from the previous path. */
static void move_cursor(struct folding *folding, struct node *target) {
  struct node *from = folding->cursor, *to = target;
  folding->cursor = NULL;
  SIGNAL_FENCE();
  if (!from) { /* the first time, or a signal handler has jumped out of here */
    for (struct label_stats *stats = folding->all_stats; stats; stats = stats->next)
      stats->nearest_node = NULL;
    from = folding->root;
  }
  while (from != to) {
    if (from->depth < to->depth) {
      to = to->parent;
    } else {
      from->stats->nearest_node = from->outer;
      from = from->parent;
    }
  }
  for (struct node *node = target; node != from; node = node->parent)
    if (!node->stats->nearest_node || node->stats->nearest_node->depth < node->depth)
      node->stats->nearest_node = node;
  SIGNAL_FENCE();
  folding->cursor = target;
}

void folding_start_node(struct folding *folding, struct node *node) {
  const struct node *parent = node->parent;
  move_cursor(folding, node->parent);
  folding->node_count++;
  node->outer = node->stats->nearest_node;
  node->newest_label_depth = node->outer ? parent->newest_label_depth : node->depth;
  node->label_set = parent->label_set + (node->outer ? 0 : hash_scatter((uintptr_t)node->label));
}

static struct node *first_of_group(struct folding *folding, struct node *node) {
  struct group **link = &folding->groups, *group;
  uint64_t bits = node->label_set ^ hash_mix((uintptr_t)node->label);
  for (; (group = *link); link = &group->children[bits >> 63], bits <<= 1)
    if (group->node->label == node->label && group->node->label_set == node->label_set)
      return group->node;
  if ((group = record_allocate(folding->arena, sizeof *group))) group->node = node;
  SIGNAL_FENCE();
  *link = group;
  return node;
}

struct node *folding_parent_for(struct folding *folding, struct node *caller) {
  if (caller->outer && caller->outer->depth >= caller->newest_label_depth) caller = caller->outer;
  if (folding->node_count < NODES_BEFORE_REGROUPING) return caller;
  struct node *first = first_of_group(folding, caller);
  folding->has_regrouped |= first != caller;
  return first;
}
