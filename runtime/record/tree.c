#include "record/tree.h"

#include "base/assert.h"
#include "base/system.h"

enum { FIRST_CAPACITY = 16 };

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

static struct node *new_node(struct tree *tree, struct node *parent, struct label_stats *stats) {
  struct node *node = ALLOCATE_WITH_SLOTS(tree->arena, struct node, PER_NODE);
  if (!node) return NULL;
  *node = (struct node){.key = (uint32_t)(hash_scatter((uintptr_t)node) >> 32),
                        .label = stats->label,
                        .stats = stats,
                        .parent = parent,
                        .depth = parent->depth + 1};
  folding_start_node(&tree->folding, node);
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
  tree->other_stats = new_stats(tree, other_label);
  tree->folding = (struct folding){tree->root, tree->other_stats, .arena = arena};
  return tree->other_stats && (tree->other = new_node(tree, tree->root, tree->other_stats));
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

/* NULL if there is none. Wakes a dormant one. */
static const struct edge *find_edge(struct tree *tree, const struct node *parent,
                                    const struct label *label) {
  struct edge *edge = probe(tree, parent, label);
  if (!edge->parent) return NULL;
  edge->label = label;
  return edge;
}

/* Finds or makes the child. NULL past the limit, or if memory ran out. */
static struct node *child_of(struct tree *tree, struct node *parent, struct label_stats *stats) {
  const struct edge *known = find_edge(tree, parent, stats->label);
  if (known) return known->node;
  if (tree->node_count > tree_limit.most) {
    limit_reached(&tree_limit);
    return NULL;
  }
  struct node *node = make_room_for_edge(tree) ? new_node(tree, parent, stats) : NULL;
  if (node) add_edge(tree, (struct edge){parent, stats->label, node, stats});
  return node;
}

struct edge tree_edge(struct tree *tree, struct node *caller, struct label *label) {
  const struct edge *known = find_edge(tree, caller, label);
  if (known) return *known;

  struct edge edge = {caller, label, tree->other, tree_stats(tree, label)};
  if (edge.stats->label != label) return edge;
  struct node *parent = folding_parent_for(&tree->folding, caller),
              *node = child_of(tree, parent, edge.stats);
  if (!node) return edge;
  edge.node = node;
  /* An edge from a folded caller only keeps its calls on the fast path, so it can be left out. */
  if (parent != caller && tree->entry_count < tree_limit.most && make_room_for_edge(tree))
    add_edge(tree, edge);
  return edge;
}
