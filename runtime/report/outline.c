#include "report/outline.h"

#include <string.h>

#include "base/sort.h"

enum {
  FEWEST_ROWS_TO_FOLD = 3, /* hiding fewer would save nothing */
  DEEPEST_INDENT = 32,     /* deeper rows give their depth as a number */
  MOST_LAUNCHED_ROWS = 8,  /* under one node, unless the tree is unfolded */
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
      queued[shown++] = (struct outline_row){children[i],     depth,    0,   child->count,
                                             child->total_ns, total_ns, NULL};
    }
  }
  if (folded.folded_branches) queued[shown++] = folded;
  reverse(queued, shown);
  walk->pending_count += shown;
}

static const struct device_work *launched_by(const struct branch *branch) {
  return branch->node && !branch->view.is_outside_matches ? branch->node->launched : NULL;
}

static size_t count_launched(const struct outline *outline) {
  size_t count = 0;
  for (uint32_t i = 0; i < outline->branch_count; i++)
    for (const struct device_work *each = launched_by(&outline->branches[i]); each;
         each = each->next)
      count++;
  return count;
}

/* The longest come first, and the rest share a row. */
static bool add_launched_rows(struct outline *outline, uint32_t node, uint32_t depth) {
  const struct report *report = outline->report;
  const struct device_work *list = launched_by(&outline->branches[node]);
  if (!list || (report->profile->view.depth && depth >= report->profile->view.depth)) return true;
  const struct device_work **sorted = device_work_by_time(list, report->scratch);
  struct device_work *rest = scratch_allocate(report->scratch, 1, sizeof *rest);
  if (!sorted || !rest) return false;
  uint64_t most =
      min_u64(report->style->limit, report->style->is_unfolded ? UINT64_MAX : MOST_LAUNCHED_ROWS);
  struct outline_row folded = {node, depth, .launched = rest};
  for (size_t i = 0; sorted[i]; i++) {
    if (i < most) {
      outline->rows[outline->row_count++] =
          (struct outline_row){node, depth, .launched = sorted[i]};
      continue;
    }
    folded.folded_branches++;
    rest->name = "(folded)";
    rest->count += sorted[i]->count;
    rest->total_ns += sorted[i]->total_ns;
  }
  if (folded.folded_branches) outline->rows[outline->row_count++] = folded;
  outline->has_launched_rows = true;
  return true;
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
  outline->rows = scratch_allocate(scratch, count + count_launched(outline), sizeof *outline->rows);
  if (!walk.by_parent || !walk.first_child || !walk.branch_size || !walk.pending || !outline->rows)
    return false;
  if (!folding_choose(outline->branches, walk.top, outline->report->style, scratch)) return false;
  queue_children(&walk, walk.top, 0, index_children(&walk));
  while (walk.pending_count) {
    struct outline_row row = walk.pending[--walk.pending_count];
    outline->rows[outline->row_count++] = row;
    if (row.folded_branches) continue;
    if (!add_launched_rows(outline, row.node, row.depth + 1)) return false;
    queue_children(&walk, row.node, row.depth + 1, row.total_ns);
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

void outline_fill_launched_row(const struct outline *outline, const struct outline_row *line,
                               size_t count_column, size_t device_column, struct grid_row *row) {
  const struct device_work *work = line->launched;
  struct device_work_cells cells = gpu_describe_work(outline->report, work, row);
  row->indent = 2 * min_u64(line->depth, DEEPEST_INDENT + 1);
  row->prefix = line->folded_branches ? spell_decimal(line->folded_branches, 0, " more [gpu] ")
                                      : (struct spelling){"[gpu] "};
  row->figures[count_column] = cells.count;
  row->figures[device_column] = cells.time;
  if (!work->bytes) return;
  struct spelling parts[] = {cells.bytes, {" at "}, cells.bandwidth};
  char *remark = scratch_allocate(outline->report->scratch, 1, sizeof parts), *end = remark;
  for (size_t i = 0; remark && i < (work->total_ns ? LENGTH_OF(parts) : 1); i++)
    end = stpcpy(end, parts[i].text);
  row->remark = remark;
}
