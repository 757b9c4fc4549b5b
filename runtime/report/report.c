#include "report/report.h"

#include <string.h>

#include "base/sort.h"
#include "report/parts.h"

const char *const report_part_names[] = {
    [REPORT_TABLE] = "table", [REPORT_STATS] = "stats", [REPORT_TREE] = "tree"};

const char *const sort_key_names[] = {
    [SORT_ENTRY] = "entry",       [SORT_LABEL] = "label",
    [SORT_COUNT] = "count",       [SORT_TOTAL] = "total",
    [SORT_SELF] = "self",         [SORT_MEAN] = "mean",
    [SORT_MIN] = "min",           [SORT_MAX] = "max",
    [SORT_MEDIAN] = "median",     [SORT_P95] = "p95",
    [SORT_P99] = "p99",           [SORT_STD] = "std",
    [SORT_FIRST] = "first",       [SORT_LAST] = "last",
    [SORT_KERNELS] = "kernels",   [SORT_DEVICE] = "device",
    [SORT_COPIED] = "copied",     [SORT_ALLOCATED] = "allocated",
    [SORT_PEAK] = "peak",         [SORT_HOST_ALLOCATED] = "hostalloc",
    [SORT_HOST_PEAK] = "hostpeak"};

uint64_t report_figure(const struct profile_range *range, enum sort_key key) {
#define PLACE(member) offsetof(struct profile_range, member)
  static const size_t places[SORT_KEY_COUNT] = {
      [SORT_COUNT] = PLACE(count),
      [SORT_TOTAL] = PLACE(total_ns),
      [SORT_SELF] = PLACE(self_ns),
      [SORT_MEAN] = PLACE(time.mean),
      [SORT_MIN] = PLACE(time.min),
      [SORT_MAX] = PLACE(time.max),
      [SORT_MEDIAN] = PLACE(time.median),
      [SORT_P95] = PLACE(time.p95),
      [SORT_P99] = PLACE(time.p99),
      [SORT_STD] = PLACE(time.std),
      [SORT_FIRST] = PLACE(time.first),
      [SORT_LAST] = PLACE(time.last),
      [SORT_KERNELS] = PLACE(work[WORK_KERNELS]),
      [SORT_DEVICE] = PLACE(work[WORK_DEVICE_NS]),
      [SORT_COPIED] = PLACE(work[WORK_COPIED]),
      [SORT_ALLOCATED] = PLACE(work[WORK_DEVICE_ALLOCATED]),
      [SORT_PEAK] = PLACE(peak[MEMORY_DEVICE].max),
      [SORT_HOST_ALLOCATED] = PLACE(work[WORK_HOST_ALLOCATED]),
      [SORT_HOST_PEAK] = PLACE(peak[MEMORY_HOST].max),
  };
  return places[key] ? *(const uint64_t *)((const char *)range + places[key]) : 0;
}

int report_compare(const struct profile_range *a, const struct profile_range *b,
                   enum sort_key key) {
  if (key == SORT_LABEL) return strcmp(a->label, b->label);
  return compare_u64(report_figure(b, key), report_figure(a, key));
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
    if (range->count && (!only_label || label_is_of(range->label, only_label)))
      report->rows[report->row_count++] = i;
  }
  if (report->style->sort != SORT_ENTRY)
    sort_indices(report->rows, report->row_count, compare_rows, report);
  report->shown_count = min_u64(report->row_count, report->style->limit);
  return true;
}

void report_named_heading(const struct report *report, const char *title, const char *name) {
  text_string(report->out, report->style->has_colour ? "\n\033[1m" : "\n");
  text_format(report->out, "%s%s", title, name);
  const struct profile_run *run = &report->profile->run;
  if (run->has_peers) text_format(report->out, " (rank %lu)", run->rank);
  if (run->is_forked) text_format(report->out, " (pid %lu)", run->pid);
  if (report->style->group) text_format(report->out, " of %s", report->style->group);
  text_string(report->out, report->style->has_colour ? ":\033[0m\n" : ":\n");
}

bool report_write(struct text *out, const struct profile *profile, const struct report_style *style,
                  struct scratch *scratch) {
  struct report report = {.out = out, .profile = profile, .style = style, .scratch = scratch};
  if (!select_rows(&report)) return false;
  bool has_kernels = profile->gpu.kernel_count && !style->only_label;
  if ((!report.row_count && !has_kernels && !profile->counted) || !style->parts) return true;

  if (style->parts & ~(1u << REPORT_TABLE) && !doubts_find(&report)) return false;
  bool complete = true;
  if (style->iterations && !style->only_label) work_write_per_iteration(&report);
  if (style->parts & 1u << REPORT_TABLE && report.row_count) table_write(&report);
  if (style->parts & 1u << REPORT_TABLE && report.row_count && profile->rank_count)
    ranks_write(&report);
  if (style->iterations > 1 && report.row_count) table_write_per_iteration(&report);
  if (style->parts & 1u << REPORT_STATS && report.row_count) complete = statistics_write(&report);
  if (style->parts & 1u << REPORT_TREE) complete &= tree_write(&report);
  complete &= counters_write(&report);
  if (has_kernels) complete &= kernels_write(&report);
  notes_write(&report);
  text_flush(out);
  return complete;
}
