#include "report/report.h"

#include <string.h>

#include "base/sort.h"
#include "report/parts.h"

const char *const report_part_names[] = {[REPORT_TABLE] = "table", [REPORT_TREE] = "tree"};

const char *const sort_key_names[] = {
    [SORT_ENTRY] = "entry", [SORT_LABEL] = "label", [SORT_COUNT] = "count", [SORT_TOTAL] = "total",
    [SORT_SELF] = "self",   [SORT_MEAN] = "mean",   [SORT_MIN] = "min",     [SORT_MAX] = "max"};

static uint64_t sort_figure(const struct profile_range *range, enum sort_key key) {
  const uint64_t figures[SORT_KEY_COUNT] = {
      [SORT_COUNT] = range->count,  [SORT_TOTAL] = range->total_ns, [SORT_SELF] = range->self_ns,
      [SORT_MEAN] = range->mean_ns, [SORT_MIN] = range->min_ns,     [SORT_MAX] = range->max_ns};
  return figures[key];
}

int report_compare(const struct profile_range *a, const struct profile_range *b,
                   enum sort_key key) {
  if (key == SORT_LABEL) return strcmp(a->label, b->label);
  return compare_u64(sort_figure(b, key), sort_figure(a, key));
}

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
    if (range->count && (!only_label || strcmp(range->label, only_label) == 0))
      report->rows[report->row_count++] = i;
  }
  if (report->style->sort != SORT_ENTRY)
    sort_indices(report->rows, report->row_count, compare_rows, report);
  report->shown_count = min_u64(report->row_count, report->style->limit);
  return true;
}

void report_heading(const struct report *report, const char *title) {
  text_format(report->out, "\n%s", title);
  if (report->profile->forked_pid)
    text_format(report->out, " (pid %d)", report->profile->forked_pid);
  text_string(report->out, ":\n");
}

bool report_write(struct text *out, const struct profile *profile, const struct report_style *style,
                  struct scratch *scratch) {
  struct report report = {.out = out, .profile = profile, .style = style, .scratch = scratch};
  if (!select_rows(&report)) return false;
  bool has_kernels = profile->gpu.kernel_count && !style->only_label;
  if ((!report.row_count && !has_kernels) || !style->parts) return true;

  bool complete = true;
  if (style->iterations && !style->only_label) work_write_per_iteration(&report);
  if (style->parts & 1u << REPORT_TABLE && report.row_count) table_write(&report);
  if (style->iterations > 1 && report.row_count) table_write_per_iteration(&report);
  if (style->parts & 1u << REPORT_TREE) complete = tree_write(&report);
  if (has_kernels) complete &= kernels_write(&report);
  notes_write(&report);
  text_flush(out);
  return complete;
}
