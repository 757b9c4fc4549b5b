/* The flat tables, which have a row for each label: the ranges table and the statistics. */
#include "profile/distribution.h"
#include "report/grid.h"
#include "report/parts.h"

struct table {
  const struct report *report;
  enum figure columns[GRID_MAX_FIGURES];
  const char *headings[GRID_MAX_FIGURES + 1];
  const struct profile_range *pooled; /* the <ALL> row of the statistics, or NULL */
  enum figure peak;                   /* if set, the statistics are of that memory's peaks */
};

static struct spelling spell_cell(const struct table *table, const struct profile_range *range,
                                  enum figure id, bool is_self_estimated) {
  const struct report *report = table->report;
  const struct figure_row *figure = &figures[id];
  if (figure->kind == KIND_STATISTIC && table->peak) {
    const struct distribution *peaks = &range->peak[figures[table->peak].index];
    return statistic_is_known(peaks, id) ? spell_bytes(*statistic_in(peaks, id)) : spell_unknown();
  }
  bool is_from_durations = figure->kind == KIND_STATISTIC || figure->flags & NEEDS_DURATIONS;
  if ((is_from_durations && !statistic_is_known(&range->time, id)) || figure_is_lost(range, id) ||
      (figure->flags & NEEDS_TREE && !range->is_in_tree))
    return spell_unknown();
  uint64_t value = *figure_in(range, id);
  if (id == FIGURE_SELF) return report_estimate(report, value, is_self_estimated);
  if (is_from_durations) return report_estimate(report, value, range->untimed_count);
  struct spelling text = figure->unit == OF_TIME    ? report_duration(report, value)
                         : figure->unit == OF_BYTES ? spell_bytes(value)
                                                    : spell_integer(value);
  return gpu_mark_if_incomplete(report->profile, id, text, value);
}

struct spelling table_spell_figure(const struct report *report, const struct profile_range *range,
                                   enum figure id) {
  return spell_cell(&(struct table){.report = report}, range, id, false);
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct table *table = source;
  const struct report *report = table->report;
  bool is_pooled = table->pooled && index == report->shown_count;
  const struct profile_range *range = is_pooled ? table->pooled : report_row(report, index);
  struct accuracy accuracy = {0};
  if (table->pooled && !table->peak && !is_pooled)
    accuracy = report->range_accuracy[report->rows[index]];
  row->label = range->label;
  row->remark = overhead_remark(&accuracy);
  for (size_t i = 0; table->headings[i]; i++)
    row->figures[i] = spell_cell(table, range, table->columns[i], accuracy.is_self_estimated);
}

/* The columns are the figures that have the flag, and that were measured. */
static void write_table(struct table table, const char *title, enum figure_flag flag) {
  const struct report *report = table.report;
  size_t count = 0;
  FOR_EACH_FIGURE (id) {
    bool is_wanted = figures[id].flags & (id == report->style->sort ? flag | IF_SORTED : flag);
    if (!is_wanted || !figure_is_measured(report->profile, id) ||
        (table.peak && id != FIGURE_COUNT && figures[id].kind != KIND_STATISTIC))
      continue;
    table.headings[count] = figures[id].heading;
    table.columns[count++] = id;
  }
  report_heading(report, title);
  bool has_pooled_row = table.pooled && !report->style->only_label;
  grid_write(report->out, &(struct grid){.headings = table.headings,
                                         .row_count = report->shown_count + has_pooled_row,
                                         .fill_row = fill_row,
                                         .source = &table});
}

void table_write(const struct report *report) {
  write_table((struct table){.report = report}, "Ranges", IN_TABLE);
}

bool statistics_write(const struct report *report) {
  struct profile_range pooled;
  if (!distribution_pool(report->profile, &pooled, report->scratch)) return false;
  struct table table = {.report = report, .pooled = &pooled};
  write_table(table, "Statistics", IN_STATS);
  if (figure_is_measured(report->profile, table.peak = FIGURE_PEAK))
    write_table(table, "Peak device memory", IN_STATS);
  if (figure_is_measured(report->profile, table.peak = FIGURE_HOST_PEAK))
    write_table(table, "Peak host memory", IN_STATS);
  return true;
}

static void fill_iteration_row(const void *source, size_t index, struct grid_row *row) {
  const struct report *report = source;
  struct profile_range range = *report_row(report, index);
  range.total_ns = divide_rounding(range.total_ns, report->style->iterations);
  row->label = range.label;
  row->figures[0] = table_spell_figure(report, &range, FIGURE_TOTAL);
}

void table_write_per_iteration(const struct report *report) {
  static const char *const headings[] = {"Total", NULL};
  text_format(report->out, "\nFor each of %lu iterations:\n", report->style->iterations);
  grid_write(report->out, &(struct grid){.headings = headings,
                                         .row_count = report->shown_count,
                                         .fill_row = fill_iteration_row,
                                         .source = report});
}
