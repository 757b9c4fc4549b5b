#include "record/tree.h"

#include "base/system.h"
#include "record/limits.h"
#include "record/recorder.h"

/* The ancestor with a label is the node of that label's innermost range, except under a resumed
 * fiber or a marker that has moved. For those, the nearest ancestors are searched too. */
enum { NEAREST_ANCESTORS = 64 };

/* A label's stats are filed as its edge under this parent. */
static const struct node stats_key = {.key = 0x9e3779b9};

void tree_start(struct tree *tree, struct arena *arena) {
  tree->arena = arena;
  tree->edges = tree->first_edges;
  tree->edge_mask = LENGTH_OF(tree->first_edges) - 1;
  tree->other = (struct node){
      .label = &other_label, .parent = &tree->root, .far_ancestor = &tree->root, .depth = 1};
  tree->root.far_ancestor = &tree->root;
  tree->root.next = tree->last_node = &tree->other;
  tree->node_count = 1;
  tree->other_stats = (struct label_stats){.label = &other_label};
  tally_start(&tree->other_stats.tally, arena);
}

void tree_clear(struct tree *tree) {
  for (struct node *node = &tree->root; node; node = node->next) node->count = node->self = 0;
  for (struct label_stats *stats = &tree->other_stats; stats; stats = stats->next)
    tally_clear(&stats->tally);
}

static void *allocate(struct tree *tree, size_t size) {
  void *memory = arena_allocate(tree->arena, size);
  if (!memory) limit_reached(LIMIT_MEMORY);
  return memory;
}

static bool make_room_for_edge(struct tree *tree) {
  size_t capacity = (size_t)tree->edge_mask + 1;
  if (tree->edge_count < capacity / 2) return true;
  struct edge *old = tree->edges, *grown = allocate(tree, 2 * capacity * sizeof *grown);
  if (!grown) return false;

  sigset_t signals; /* a handler that jumped out of here would leave half a table */
  system_block_signals(&signals);
  tree->edges = grown;
  tree->edge_mask = 2 * tree->edge_mask + 1;
  for (const struct edge *edge = old; edge < old + capacity; edge++)
    if (edge->parent) *tree_slot(tree, edge->parent, edge->label) = *edge;
  system_restore_signals(&signals);
  return true;
}

static void add_edge(struct tree *tree, struct edge edge) {
  struct edge *slot = tree_slot(tree, edge.parent, edge.label);
  tree->edge_count++;
  *slot = (struct edge){NULL, edge.label, edge.node, edge.stats};
  SIGNAL_FENCE();
  slot->parent = edge.parent;
}

struct label_stats *tree_stats(struct tree *tree, struct label *label) {
  if (label == &other_label) return &tree->other_stats;
  const struct edge *known = tree_slot(tree, &stats_key, label);
  if (known->parent) return known->stats;

  struct label_stats *stats = make_room_for_edge(tree) ? allocate(tree, sizeof *stats) : NULL;
  if (!stats) return &tree->other_stats;
  *stats = (struct label_stats){.label = label, .next = tree->other_stats.next};
  tally_start(&stats->tally, tree->arena);
  SIGNAL_FENCE();
  tree->other_stats.next = stats;
  add_edge(tree, (struct edge){&stats_key, label, NULL, stats});
  return stats;
}

static struct node *find_ancestor(struct node *node, const struct label_stats *stats) {
  for (int steps = 0; node->depth && steps < NEAREST_ANCESTORS; steps++, node = node->parent)
    if (node->label == stats->label) return node;
  uint32_t depth = stats->innermost ? stats->innermost->node->depth : node->depth;
  while (node->depth > depth)
    node = node->far_ancestor->depth >= depth ? node->far_ancestor : node->parent;
  return node->label == stats->label ? node : NULL;
}

/* Two hops of equal length join into one, as digits carry in skew binary. */
static struct node *far_ancestor_under(struct node *parent) {
  struct node *far = parent->far_ancestor, *farther = far->far_ancestor;
  return parent->depth - far->depth == far->depth - farther->depth ? farther : parent;
}

static struct node *new_node(struct tree *tree, struct node *parent, struct label *label) {
  struct node *node = allocate(tree, sizeof *node);
  if (!node) return NULL;
  uint64_t mixed = scramble((uintptr_t)node);
  *node = (struct node){.key = (uint32_t)(scramble(mixed ^ mixed >> 32) >> 32),
                        .label = label,
                        .parent = parent,
                        .far_ancestor = far_ancestor_under(parent),
                        .depth = parent->depth + 1};
  tree->node_count++;
  SIGNAL_FENCE();
  while (tree->last_node->next) tree->last_node = tree->last_node->next;
  tree->last_node->next = node;
  return node;
}

struct edge tree_edge(struct tree *tree, struct node *parent, struct label *label) {
  const struct edge *known = tree_slot(tree, parent, label);
  if (known->parent) return *known;

  struct edge edge = {parent, label, &tree->other, tree_stats(tree, label)};
  if (tree->path_count >= MAX_TREE_NODES) {
    limit_reached(LIMIT_TREE_NODES);
    return edge;
  }
  if (edge.stats->label != label || !make_room_for_edge(tree)) return edge;
  struct node *node = find_ancestor(parent, edge.stats);
  if (!node) node = new_node(tree, parent, label);
  if (!node) return edge;
  edge.node = node;
  tree->path_count++;
  add_edge(tree, edge);
  return edge;
}
