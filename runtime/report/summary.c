/* The few ranges with most Self time, for the reader of a table whose top has scrolled away. */
#include "base/sort.h"
#include "report/parts.h"

enum {
  SUMMARY_ROWS = 10,
  HEADING_LINES = 3,
  LINES_WITHOUT_TERMINAL = 50, /* a log is read from its end too */
};

struct summary {
  const struct report *report;
  const uint32_t *ranges;
  uint64_t whole_ns;
};

static int by_self(uint32_t a, uint32_t b, const void *context) {
  const struct profile_range *ranges = context;
  return compare_u64(ranges[b].self_ns, ranges[a].self_ns);
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct summary *summary = source;
  const struct report *report = summary->report;
  const struct profile_range *range = &report->profile->ranges[summary->ranges[index]];
  const struct accuracy *accuracy = &report->range_accuracy[summary->ranges[index]];
  struct spelling share = spell_share(range->self_ns, summary->whole_ns);
  *row = (struct grid_row){
      .label = range->label,
      .figures = {report_estimate(report, range->self_ns, accuracy->is_self_estimated),
                  accuracy->is_self_estimated ? spell_as_estimate(share) : share,
                  spell_integer(range->count)},
      .remark = overhead_remark(accuracy)};
}

/* Its rows begin with a figure, so a script that looks for a label's row does not find two. */
bool summary_write(struct report *report) {
  static const char *const headings[] = {"Self", "Share", "Count", NULL};
  const struct profile *profile = report->profile;
  size_t lines = report->out->screen.lines ? report->out->screen.lines : LINES_WITHOUT_TERMINAL;
  if (report->shown_count + HEADING_LINES <= lines || report->shown_count <= SUMMARY_ROWS)
    return true;
  uint32_t *ranges = scratch_allocate(report->scratch, report->row_count, sizeof *ranges);
  if (!ranges || (!report->range_accuracy && !overhead_assess(report))) return false;
  size_t count = 0;
  for (size_t row = 0; row < report->row_count; row++)
    if (report_row(report, row)->self_ns) ranges[count++] = report->rows[row];
  if (!count) return true;
  sort_indices(ranges, count, by_self, profile->ranges);

  struct summary summary = {.report = report, .ranges = ranges};
  for (size_t i = 0; i < profile->range_count; i++) summary.whole_ns += profile->ranges[i].self_ns;
  report_heading(report, "Most Self time");
  grid_write(report->out, &(struct grid){.headings = headings,
                                         .last_label_heading = "Label",
                                         .row_count = min_u64(count, SUMMARY_ROWS),
                                         .fill_row = fill_row,
                                         .source = &summary});
  return true;
}
