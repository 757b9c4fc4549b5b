/* The call tree of the ranges, as text. */
#include "base/sort.h"
#include "profile/recursion.h"
#include "report/outline.h"

enum { DEVICE_COLUMN = 4 };

static int compare_siblings(uint32_t a, uint32_t b, const struct report *report) {
  const struct profile_node *first = &report->profile->nodes[a],
                            *second = &report->profile->nodes[b];
  const struct profile_range *ranges = report->profile->ranges;
  enum figure key = report->style->sort;
  if (key == FIGURE_ENTRY) return 0;
  if (key == FIGURE_COUNT) return compare_u64(second->count, first->count);
  if (key == FIGURE_TOTAL) return compare_u64(second->total_ns, first->total_ns);
  if (key == FIGURE_SELF) return compare_u64(second->self_ns, first->self_ns);
  if (key == FIGURE_SELF_DEVICE)
    return compare_u64(second->work[WORK_DEVICE], first->work[WORK_DEVICE]);
  return report_compare(&ranges[first->range], &ranges[second->range], key);
}

bool tree_assess(struct report *report) {
  return (report->is_node_folded = recursion_folded_nodes(report->profile, report->scratch));
}

const char *tree_remark(const struct report *report, size_t node) {
  const char *remark = overhead_remark(&report->node_accuracy[node]);
  return !remark && report->is_node_folded[node] ? "(callees are under the outer call)" : remark;
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct outline *outline = source;
  const struct report *report = outline->report;
  const struct outline_row *line = &outline->rows[index];
  if (line->launched) {
    outline_fill_launched_row(outline, line, 0, DEVICE_COLUMN, row);
    return;
  }
  outline_begin_row(line, row);
  row->figures[0] = spell_integer(line->count);
  row->figures[1] = report_duration(report, line->total_ns);
  row->figures[2] = spell_unknown();
  row->figures[3] = spell_share(line->total_ns, line->parent_total_ns);
  if (line->folded_branches) return;
  const struct profile_node *node = &report->profile->nodes[line->node];
  const struct profile_range *range = &report->profile->ranges[node->range];
  const struct accuracy *accuracy = &report->node_accuracy[line->node];
  row->label = range->label;
  row->figures[1] = report_estimate(report, line->total_ns, range->untimed_count);
  row->figures[2] = report_estimate(report, node->self_ns, accuracy->is_self_estimated);
  row->remark = tree_remark(report, line->node);
  if (!row->remark && node->worker_ns) row->remark = "(summed over threads)";
  row->trailer = range->file;
  row->line = range->line;
}

bool tree_write(struct report *report) {
  const char *headings[] = {"Count", "Total", "Self", "Parent", "Device", NULL};
  const struct profile *profile = report->profile;
  if (!profile->node_count) return true;
  struct branch *branches =
      scratch_allocate(report->scratch, profile->node_count, sizeof *branches);
  for (size_t i = 0; branches && i < profile->node_count; i++) {
    const struct profile_node *node = &profile->nodes[i];
    branches[i] = (struct branch){node->parent,
                                  node->view,
                                  node,
                                  .count = node->count,
                                  .total_ns = node->total_ns,
                                  .worker_ns = node->worker_ns};
  }
  struct outline outline = {report, branches, (uint32_t)profile->node_count,
                            .compare_siblings = compare_siblings};
  if (!branches || !tree_assess(report) || !outline_make(&outline)) return false;
  if (!outline.has_launched_rows) headings[DEVICE_COLUMN] = NULL;
  report_heading(report, "Call tree");
  grid_write(report->out, &(struct grid){.headings = headings,
                                         .trailer_heading = "Location",
                                         .row_count = outline.row_count,
                                         .fill_row = fill_row,
                                         .source = &outline});
  return true;
}
