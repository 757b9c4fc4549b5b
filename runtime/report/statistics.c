/* The stats report: the spread of each label's durations, and of its memory peaks. */
#include "report/distribution.h"
#include "report/figures.h"
#include "report/grid.h"
#include "report/parts.h"

enum { OF_TIME = -1 };

struct statistics_table {
  const struct report *report;
  const struct profile_range *all;
  int memory; /* enum memory_kind, or OF_TIME */
};

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct statistics_table *table = source;
  const struct report *report = table->report;
  const struct profile_range *range =
      index < report->shown_count ? report_row(report, index) : table->all;
  bool is_time = table->memory == OF_TIME;
  const struct distribution *values = is_time ? &range->time : &range->peak[table->memory];
  struct spelling *figure = row->figures;
  row->label = range->label;
  *figure++ = spell_integer(range->count);
  if (is_time) {
    struct doubt doubt =
        range == table->all ? (struct doubt){0} : report->range_doubts[report->rows[index]];
    row->remark = doubt_remark(&doubt);
    *figure++ = values->count ? report_estimate(report, range->total_ns, range->untimed_count)
                              : spell_unknown();
    *figure++ = range->has_work ? report_estimate(report, range->self_ns, doubt.is_self_estimated)
                                : spell_unknown();
  }
  /* The last is the sum. */
  for (const struct statistic *each = statistics; each < statistics + STATISTIC_COUNT - 1; each++) {
    uint64_t value = statistic_of(values, each->offset);
    *figure++ = !statistic_is_known(values, each) ? spell_unknown()
                : is_time ? report_estimate(report, value, range->untimed_count)
                          : spell_bytes(value);
  }
}

static void write_table(const struct statistics_table *table, const char *title,
                        const char *const *headings) {
  const struct report *report = table->report;
  report_heading(report, title);
  grid_write(report->out,
             &(struct grid){.headings = headings,
                            .row_count = report->shown_count + !report->style->only_label,
                            .fill_row = fill_row,
                            .source = table});
}

#define SPREAD_HEADINGS "Mean", "Min", "Max", "Median", "P95", "P99", "Std", "First", "Last", NULL

bool statistics_write(const struct report *report) {
  static const char *const time_headings[] = {"Count", "Total", "Self", SPREAD_HEADINGS};
  static const char *const memory_headings[] = {"Count", SPREAD_HEADINGS};
  static const char *const memory_titles[] = {
      [MEMORY_DEVICE] = "Peak device memory", [MEMORY_HOST] = "Peak host memory"};
  struct profile_range all;
  if (!distribution_pool(report->profile, &all, report->scratch)) return false;
  write_table(&(struct statistics_table){report, &all, OF_TIME}, "Statistics", time_headings);
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    if (report->profile->tracks_memory[kind])
      write_table(&(struct statistics_table){report, &all, kind}, memory_titles[kind],
                  memory_headings);
  return true;
}
