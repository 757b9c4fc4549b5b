/* The call tree as text. It is walked with an explicit stack, since it may be very deep. */
#include "base/sort.h"
#include "report/grid.h"
#include "report/parts.h"
#include "report/spelling.h"

enum {
  SMALL_BRANCH_DIVISOR = 100, /* a branch is small below 1% of the whole tree */
  FEWEST_ROWS_TO_FOLD = 3,    /* hiding fewer would save nothing */
  DEEPEST_INDENT = 32,        /* deeper rows give their depth as a number */
};

/* A row: a node, or all the branches that were folded under one parent. */
struct line {
  uint32_t node;
  uint32_t depth;
  uint32_t folded_branches;
  uint64_t count, total_ns, parent_total_ns;
};

struct tree {
  const struct report *report;
  const struct profile_node *nodes;
  uint32_t top; /* stands for the parent of the roots in the arrays below */
  uint64_t whole_ns;
  uint32_t *by_parent; /* the nodes, with siblings together and in order */
  /* Node n's children are by_parent[first_child[n]] up to by_parent[first_child[n + 1]]. */
  uint32_t *first_child;
  uint32_t *branch_size;
  struct line *pending, *lines;
  size_t pending_count, line_count;
};

static uint32_t parent_of(const struct tree *tree, uint32_t node) {
  uint32_t parent = tree->nodes[node].parent;
  return parent == PROFILE_NO_PARENT ? tree->top : parent;
}

/* The node's label, with the figures that a node has of its own. */
static struct profile_range as_range(const struct tree *tree, uint32_t index) {
  const struct profile_node *node = &tree->nodes[index];
  struct profile_range range = tree->report->profile->ranges[node->range];
  range.count = node->count;
  range.total_ns = node->total_ns;
  range.self_ns = node->self_ns;
  return range;
}

static int compare_nodes(uint32_t a, uint32_t b, const void *context) {
  const struct tree *tree = context;
  int order = compare_u64(parent_of(tree, a), parent_of(tree, b));
  enum figure key = tree->report->style->sort;
  if (order || key == FIGURE_ENTRY) return order;
  /* This avoids as_range, whose copy would be half the cost of a large report. */
  const struct profile_node *first = &tree->nodes[a], *second = &tree->nodes[b];
  if (key == FIGURE_COUNT) return compare_u64(second->count, first->count);
  if (key == FIGURE_TOTAL) return compare_u64(second->total_ns, first->total_ns);
  if (key == FIGURE_SELF) return compare_u64(second->self_ns, first->self_ns);
  const struct profile_range *ranges = tree->report->profile->ranges;
  return report_compare(&ranges[first->range], &ranges[second->range], key);
}

static void index_children(struct tree *tree) {
  for (uint32_t node = tree->top; node-- > 0;) {
    uint32_t parent = parent_of(tree, node);
    tree->by_parent[node] = node;
    tree->first_child[parent + 1]++;
    tree->branch_size[parent] += ++tree->branch_size[node];
    if (parent == tree->top) tree->whole_ns += tree->nodes[node].total_ns;
  }
  for (uint32_t node = 0; node <= tree->top; node++)
    tree->first_child[node + 1] += tree->first_child[node];
  sort_indices(tree->by_parent, tree->top, compare_nodes, tree);
}

static bool is_small(const struct tree *tree, uint32_t node) {
  return tree->nodes[node].total_ns < tree->whole_ns / SMALL_BRANCH_DIVISOR;
}

static void reverse(struct line *lines, size_t count) {
  for (size_t low = 0; low < count / 2; low++) {
    struct line swapped = lines[low];
    lines[low] = lines[count - 1 - low];
    lines[count - 1 - low] = swapped;
  }
}

static void queue_children(struct tree *tree, uint32_t parent, uint32_t depth, uint64_t total_ns) {
  const uint32_t *children = tree->by_parent + tree->first_child[parent];
  size_t child_count = tree->first_child[parent + 1] - tree->first_child[parent];
  size_t small_rows = 0;
  for (size_t i = 0; i < child_count; i++)
    if (is_small(tree, children[i])) small_rows += tree->branch_size[children[i]];

  struct line *queued = tree->pending + tree->pending_count;
  struct line folded = {.depth = depth, .parent_total_ns = total_ns};
  size_t shown = 0;
  for (size_t i = 0; i < child_count; i++) {
    const struct profile_node *node = &tree->nodes[children[i]];
    if (shown == tree->report->style->limit ||
        (small_rows >= FEWEST_ROWS_TO_FOLD && is_small(tree, children[i]))) {
      folded.folded_branches++;
      folded.count += node->count;
      folded.total_ns += node->total_ns;
    } else {
      queued[shown++] = (struct line){children[i], depth, 0, node->count, node->total_ns, total_ns};
    }
  }
  if (folded.folded_branches) queued[shown++] = folded;
  reverse(queued, shown);
  tree->pending_count += shown;
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct tree *tree = source;
  const struct line *line = &tree->lines[index];
  row->indent = 2 * min_u64(line->depth, DEEPEST_INDENT);
  row->figures[0] = spell_integer(line->count);
  row->figures[1] = report_duration(tree->report, line->total_ns);
  row->figures[3] = spell_share(line->total_ns, line->parent_total_ns);
  if (line->folded_branches) {
    row->prefix = spell_decimal(line->folded_branches, 0, " more ");
    row->label = "(folded)";
    row->figures[2] = spell_unknown();
    return;
  }
  struct profile_range range = as_range(tree, line->node);
  if (line->depth > DEEPEST_INDENT) row->prefix = spell_decimal(line->depth, 0, "> ");
  row->label = range.label;
  const struct accuracy *accuracy = &tree->report->node_accuracy[line->node];
  row->figures[1] = report_estimate(tree->report, line->total_ns, range.untimed_count);
  row->figures[2] = report_estimate(tree->report, range.self_ns, accuracy->is_self_estimated);
  row->remark = overhead_remark(accuracy);
  row->trailer = range.file;
  row->line = range.line;
}

bool tree_write(const struct report *report) {
  static const char *const headings[] = {"Count", "Total", "Self", "Parent", NULL};
  size_t count = report->profile->node_count;
  if (!count) return true;
  struct tree tree = {
      .report = report,
      .nodes = report->profile->nodes,
      .top = (uint32_t)count,
      .by_parent = scratch_allocate(report->scratch, count, sizeof(uint32_t)),
      .first_child = scratch_allocate(report->scratch, count + 2, sizeof(uint32_t)),
      .branch_size = scratch_allocate(report->scratch, count + 1, sizeof(uint32_t)),
      .pending = scratch_allocate(report->scratch, count, sizeof(struct line)),
      .lines = scratch_allocate(report->scratch, count, sizeof(struct line)),
  };
  if (!tree.by_parent || !tree.first_child || !tree.branch_size || !tree.pending || !tree.lines)
    return false;

  index_children(&tree);
  queue_children(&tree, tree.top, 0, tree.whole_ns);
  while (tree.pending_count) {
    struct line line = tree.pending[--tree.pending_count];
    tree.lines[tree.line_count++] = line;
    if (!line.folded_branches) queue_children(&tree, line.node, line.depth + 1, line.total_ns);
  }
  report_heading(report, "Call tree");
  grid_write(report->out, &(struct grid){.headings = headings,
                                         .trailer_heading = "Location",
                                         .row_count = tree.line_count,
                                         .fill_row = fill_row,
                                         .source = &tree});
  return true;
}
