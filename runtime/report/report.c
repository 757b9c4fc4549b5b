#include "report/report.h"

#include "base/sort.h"
#include "report/parts.h"

static int compare_rows(uint32_t a, uint32_t b, const void *context) {
  const struct report *report = context;
  const struct profile_range *ranges = report->profile->ranges;
  return report_compare(&ranges[a], &ranges[b], report->style->sort);
}

static bool select_rows(struct report *report) {
  const struct profile *profile = report->profile;
  const char *only_label = report->style->only_label;
  report->rows = scratch_allocate(report->scratch, profile->range_count, sizeof *report->rows);
  if (!report->rows) return false;
  for (uint32_t i = 0; i < profile->range_count; i++) {
    const struct profile_range *range = &profile->ranges[i];
    if (range_has_row(range) && (!only_label || label_is_of(range->label, only_label)))
      report->rows[report->row_count++] = i;
  }
  if (report->style->sort != FIGURE_ENTRY)
    sort_indices(report->rows, report->row_count, compare_rows, report);
  report->shown_count = min_u64(report->row_count, report->style->limit);
  return true;
}

bool report_write(struct text *out, const struct profile *profile, const struct report_style *style,
                  struct scratch *scratch) {
  struct report report = {.out = out, .profile = profile, .style = style, .scratch = scratch};
  if (!select_rows(&report)) return false;
  bool has_kernels = profile->gpu.kernel_count && !style->only_label;
  bool has_copies = profile->gpu.copies && !style->only_label;
  bool has_functions = (profile->function_count || profile->sampling.rate) && !style->only_label;
  bool is_empty = !report.row_count && !has_kernels && !has_copies && !has_functions &&
                  !profile->counted && !profile->measures[FIGURE_HOST_ALLOCATIONS];
  if ((is_empty && !view_is_cut(&profile->view)) || !style->parts) return true;

  if (style->parts & ~(1u << REPORT_TABLE) && !overhead_assess(&report)) return false;
  bool complete = true;
  if (style->iterations && !style->only_label) gpu_write_per_iteration(&report);
  if (style->parts & 1u << REPORT_TABLE && report.row_count) table_write(&report);
  if (style->parts & 1u << REPORT_TABLE && report.row_count && profile->rank_count)
    ranks_write(&report);
  if (style->iterations > 1 && report.row_count) table_write_per_iteration(&report);
  if (style->parts & 1u << REPORT_STATS && report.row_count) complete = statistics_write(&report);
  if (style->parts & 1u << REPORT_TREE)
    complete &= profile->sampling.samples ? sampled_tree_write(&report) : tree_write(&report);
  if (style->parts & 1u << REPORT_TABLE && has_functions) complete &= functions_write(&report);
  if (style->parts & (1u << REPORT_TABLE | 1u << REPORT_TREE)) complete &= balance_write(&report);
  if (style->parts & 1u << REPORT_TABLE && !style->only_label) complete &= mpi_write(&report);
  complete &= counters_write(&report);
  if (style->parts & 1u << REPORT_TABLE) complete &= gpu_time_write(&report);
  if (has_kernels) complete &= kernels_write(&report);
  if (has_copies) complete &= copies_write(&report);
  notes_write(&report);
  /* Last, since the notes alone may fill a screen. */
  if (style->parts & (1u << REPORT_TABLE | 1u << REPORT_STATS)) complete &= summary_write(&report);
  text_flush(out);
  return complete;
}
