#include "report/outline.h"

#include "base/sort.h"

enum {
  FEWEST_ROWS_TO_FOLD = 3, /* hiding fewer would save nothing */
  DEEPEST_INDENT = 32,     /* deeper rows give their depth as a number */
};

struct walk {
  const struct outline *outline;
  uint32_t top;        /* stands for the parent of the roots in the arrays below */
  uint32_t *by_parent; /* the nodes, with siblings together and in order */
  /* Node n's children are by_parent[first_child[n]] up to by_parent[first_child[n + 1]]. */
  uint32_t *first_child;
  uint32_t *branch_size; /* in rows */
  struct outline_row *pending;
  size_t pending_count;
};

static uint32_t parent_of(const struct walk *walk, uint32_t node) {
  uint32_t parent = walk->outline->branches[node].parent;
  return parent == PROFILE_NO_PARENT ? walk->top : parent;
}

static int compare_nodes(uint32_t a, uint32_t b, const void *context) {
  const struct walk *walk = context;
  int order = compare_u64(parent_of(walk, a), parent_of(walk, b));
  return order ? order : walk->outline->compare_siblings(a, b, walk->outline->report);
}

/* Returns the total of the roots. */
static uint64_t index_children(struct walk *walk) {
  uint64_t whole_ns = 0;
  for (uint32_t node = walk->top; node-- > 0;) {
    uint32_t parent = parent_of(walk, node);
    walk->by_parent[node] = node;
    walk->first_child[parent + 1]++;
    if (!walk->outline->branches[node].view.is_hidden)
      walk->branch_size[parent] += ++walk->branch_size[node];
    if (parent == walk->top) whole_ns += walk->outline->branches[node].total_ns;
  }
  for (uint32_t node = 0; node <= walk->top; node++)
    walk->first_child[node + 1] += walk->first_child[node];
  sort_indices(walk->by_parent, walk->top, compare_nodes, walk);
  return whole_ns;
}

static void reverse(struct outline_row *rows, size_t count) {
  for (size_t low = 0; low < count / 2; low++) {
    struct outline_row swapped = rows[low];
    rows[low] = rows[count - 1 - low];
    rows[count - 1 - low] = swapped;
  }
}

static void queue_children(struct walk *walk, uint32_t parent, uint32_t depth, uint64_t total_ns) {
  const struct branch *branches = walk->outline->branches;
  const uint32_t *children = walk->by_parent + walk->first_child[parent];
  size_t child_count = walk->first_child[parent + 1] - walk->first_child[parent];
  for (size_t i = 0; parent != walk->top && i < child_count; i++)
    total_ns += branches[children[i]].worker_ns;
  size_t small_rows = 0;
  for (size_t i = 0; i < child_count; i++)
    if (!branches[children[i]].matters) small_rows += walk->branch_size[children[i]];

  struct outline_row *queued = walk->pending + walk->pending_count;
  struct outline_row folded = {.depth = depth, .parent_total_ns = total_ns};
  size_t shown = 0;
  for (size_t i = 0; i < child_count; i++) {
    const struct branch *child = &branches[children[i]];
    if (child->view.is_hidden) continue;
    bool is_small = small_rows >= FEWEST_ROWS_TO_FOLD && !child->matters;
    if (is_small || shown == walk->outline->report->style->limit) {
      walk->outline->report->has_folded_rows |= is_small;
      folded.folded_branches++;
      folded.count += child->count;
      folded.total_ns += child->total_ns;
    } else {
      queued[shown++] =
          (struct outline_row){children[i], depth, 0, child->count, child->total_ns, total_ns};
    }
  }
  if (folded.folded_branches) queued[shown++] = folded;
  reverse(queued, shown);
  walk->pending_count += shown;
}

bool outline_make(struct outline *outline) {
  struct scratch *scratch = outline->report->scratch;
  size_t count = outline->branch_count;
  struct walk walk = {.outline = outline,
                      .top = outline->branch_count,
                      .by_parent = scratch_allocate(scratch, count, sizeof(uint32_t)),
                      .first_child = scratch_allocate(scratch, count + 2, sizeof(uint32_t)),
                      .branch_size = scratch_allocate(scratch, count + 1, sizeof(uint32_t)),
                      .pending = scratch_allocate(scratch, count, sizeof(struct outline_row))};
  outline->rows = scratch_allocate(scratch, count, sizeof *outline->rows);
  if (!walk.by_parent || !walk.first_child || !walk.branch_size || !walk.pending || !outline->rows)
    return false;
  if (!folding_choose(outline->branches, walk.top, outline->report->style, scratch)) return false;
  queue_children(&walk, walk.top, 0, index_children(&walk));
  while (walk.pending_count) {
    struct outline_row row = walk.pending[--walk.pending_count];
    outline->rows[outline->row_count++] = row;
    if (!row.folded_branches) queue_children(&walk, row.node, row.depth + 1, row.total_ns);
  }
  return true;
}

void outline_begin_row(const struct outline_row *line, struct grid_row *row) {
  row->indent = 2 * min_u64(line->depth, DEEPEST_INDENT);
  if (line->folded_branches) {
    row->prefix = spell_decimal(line->folded_branches, 0, " more ");
    row->label = "(folded)";
  } else if (line->depth > DEEPEST_INDENT) {
    row->prefix = spell_decimal(line->depth, 0, "> ");
  }
}
