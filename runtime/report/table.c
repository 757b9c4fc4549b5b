/* The flat tables: a row for each label. */
#include "report/figures.h"
#include "report/grid.h"
#include "report/parts.h"

static struct spelling spell_time(const struct report *report, const struct profile_range *range,
                                  uint64_t nanoseconds) {
  return range->time.count ? report_estimate(report, nanoseconds, range->untimed_count)
                           : spell_unknown();
}

enum { TIME_COLUMNS = 5 };

static void fill_range_row(const void *source, size_t index, struct grid_row *row) {
  const struct report *report = source;
  const struct profile_range *range = report_row(report, index);
  *row = (struct grid_row){.label = range->label,
                           .figures = {spell_integer(range->count),
                                       spell_time(report, range, range->total_ns),
                                       spell_time(report, range, range->time.mean),
                                       spell_time(report, range, range->time.min),
                                       spell_time(report, range, range->time.max)}};
  work_figures(report, range, row->figures + TIME_COLUMNS);
}

void table_write(const struct report *report) {
  const char *headings[GRID_MAX_FIGURES + 1] = {"Count", "Total", "Mean", "Min", "Max"};
  work_headings(report->profile, headings + TIME_COLUMNS);
  report_heading(report, "Ranges");
  grid_write(report->out, &(struct grid){.headings = headings,
                                         .row_count = report->shown_count,
                                         .fill_row = fill_range_row,
                                         .source = report});
}

static void fill_iteration_row(const void *source, size_t index, struct grid_row *row) {
  const struct report *report = source;
  const struct profile_range *range = report_row(report, index);
  row->label = range->label;
  row->figures[0] =
      spell_time(report, range, divide_rounding(range->total_ns, report->style->iterations));
}

void table_write_per_iteration(const struct report *report) {
  static const char *const headings[] = {"Total", NULL};
  text_format(report->out, "\nFor each of %lu iterations:\n", report->style->iterations);
  grid_write(report->out, &(struct grid){.headings = headings,
                                         .row_count = report->shown_count,
                                         .fill_row = fill_iteration_row,
                                         .source = report});
}
