#include "record/tree.h"

#include "base/assert.h"
#include "base/system.h"
#include "record/open_range.h"

enum { FIRST_CAPACITY = 16, NEAREST_ANCESTORS = 64 };

struct limit tree_limit = {
    .most = 1000000, "call tree nodes on one thread", "mark fewer functions, or use exclude="};

/* The table of edges doubles as the map from a label to its stats, which are stored as an edge from
 * this dummy parent. */
static const struct node parent_of_stats = {.key = 0x9e3779b9};

/* A reset sets this bit in each edge's label pointer, so that the fast path misses the edge once.
 * The slow path then notes the order in which labels are first entered, and clears the bit. */
enum { DORMANT = 1 };

static const struct label *label_of(const struct edge *edge) {
  return (const struct label *)((uintptr_t)edge->label & ~(uintptr_t)DORMANT);
}

static struct edge *probe(const struct tree *tree, const struct node *parent,
                          const struct label *label) {
  struct edge *edge = tree_probe(tree, parent, label, label_key(label));
  if (!edge->parent)
    edge = tree_probe(tree, parent, (const struct label *)((uintptr_t)label | DORMANT),
                      label_key(label));
  return edge;
}

static struct label_stats *new_stats(struct tree *tree, struct label *label) {
  struct label_stats *stats = ALLOCATE_WITH_SLOTS(tree->arena, struct label_stats, PER_STATS);
  if (!stats) return NULL;
  stats->label = label;
  totals_start(&stats->totals, tree->arena);
  return stats;
}

/* Chooses the far_ancestor of a new child of `parent`. These are skew-binary jump pointers: two
 * hops of equal length are joined into one. */
static struct node *far_ancestor_under(struct node *parent) {
  struct node *far = parent->far_ancestor, *farther = far->far_ancestor;
  return parent->depth - far->depth == far->depth - farther->depth ? farther : parent;
}

static struct node *new_node(struct tree *tree, struct node *parent, struct label *label) {
  struct node *node = ALLOCATE_WITH_SLOTS(tree->arena, struct node, PER_NODE);
  if (!node) return NULL;
  uint64_t mixed = hash_mix((uintptr_t)node);
  *node = (struct node){.key = (uint32_t)(hash_mix(mixed ^ mixed >> 32) >> 32),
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

static size_t capacity_of(const struct tree *tree) {
  return tree->offset_mask / sizeof(struct edge) + 1;
}

static bool new_table(struct tree *tree, size_t capacity) {
  struct edge *edges = record_allocate(tree->arena, capacity * 3 / 2 * sizeof *edges);
  if (!edges) return false;
  tree->edges = edges;
  tree->offset_mask = (uint32_t)((capacity - 1) * sizeof *edges);
  return true;
}

bool tree_start(struct tree *tree, struct arena *arena) {
  tree->arena = arena;
  tree->last_node = tree->root = ALLOCATE_WITH_SLOTS(arena, struct node, PER_NODE);
  if (!tree->root || !new_table(tree, FIRST_CAPACITY)) return false;
  tree->root->far_ancestor = tree->root;
  return (tree->other = new_node(tree, tree->root, other_label)) &&
         (tree->other_stats = new_stats(tree, other_label));
}

void tree_clear(struct tree *tree) {
  for (struct node *node = tree->root; node; node = node->next) node->count = node->self = 0;
  for (struct label_stats *stats = tree->other_stats; stats; stats = stats->next)
    totals_clear(&stats->totals);
  for (struct edge *edge = tree->edges; edge < tree->edges + capacity_of(tree) * 3 / 2; edge++)
    if (edge->parent) edge->label = (const struct label *)((uintptr_t)edge->label | DORMANT);
}

static bool make_room_for_edge(struct tree *tree) {
  size_t capacity = capacity_of(tree);
  if (tree->entry_count < capacity / 2) return true;
  sigset_t signals; /* a handler that jumped out of here would leave half a table */
  system_block_signals(&signals);
  const struct edge *old = tree->edges;
  bool has_grown = new_table(tree, 2 * capacity);
  for (const struct edge *edge = old; has_grown && edge < old + capacity * 3 / 2; edge++)
    if (edge->parent) *probe(tree, edge->parent, label_of(edge)) = *edge;
  system_restore_signals(&signals);
  return has_grown;
}

static void add_edge(struct tree *tree, struct edge edge) {
  struct edge *entry = probe(tree, edge.parent, edge.label);
  ASSERT(!entry->parent && tree->entry_count < capacity_of(tree) / 2);
  tree->entry_count++;
  *entry = (struct edge){NULL, edge.label, edge.node, edge.stats};
  SIGNAL_FENCE();
  entry->parent = edge.parent;
}

struct label_stats *tree_stats(struct tree *tree, struct label *label) {
  if (label == other_label) return tree->other_stats;
  const struct edge *known = probe(tree, &parent_of_stats, label);
  if (known->parent) return known->stats;

  struct label_stats *stats = make_room_for_edge(tree) ? new_stats(tree, label) : NULL;
  if (!stats) return tree->other_stats;
  stats->next = tree->other_stats->next;
  SIGNAL_FENCE();
  tree->other_stats->next = stats;
  add_edge(tree, (struct edge){&parent_of_stats, label, NULL, stats});
  return stats;
}

/* Finds the ancestor that has this label, into which a recursive call is folded. That is normally
 * the node of the label's innermost open range. It may not be under a resumed fiber or a marker
 * that has outlived its caller, so the nearest ancestors are searched first. */
static struct node *find_ancestor(struct node *node, const struct label_stats *stats) {
  for (int steps = 0; node->depth && steps < NEAREST_ANCESTORS; steps++, node = node->parent)
    if (node->label == stats->label) return node;
  uint32_t depth = stats->innermost ? stats->innermost->node->depth : node->depth;
  while (node->depth > depth)
    node = node->far_ancestor->depth >= depth ? node->far_ancestor : node->parent;
  return node->label == stats->label ? node : NULL;
}

struct edge tree_edge(struct tree *tree, struct node *parent, struct label *label) {
  struct edge *known = probe(tree, parent, label);
  if (known->parent) {
    known->label = label;
    return *known;
  }

  struct edge edge = {parent, label, tree->other, tree_stats(tree, label)};
  if (tree->edge_count >= tree_limit.most) {
    limit_reached(&tree_limit);
    return edge;
  }
  if (edge.stats->label != label || !make_room_for_edge(tree)) return edge;
  struct node *node = find_ancestor(parent, edge.stats);
  if (!node && !(node = new_node(tree, parent, label))) return edge;
  edge.node = node;
  tree->edge_count++;
  add_edge(tree, edge);
  return edge;
}
