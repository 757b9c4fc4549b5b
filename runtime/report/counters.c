/* A table for each counter: its total in each range, and its rate. */
#include <string.h>

#include "report/grid.h"
#include "report/parts.h"
#include "report/spelling.h"

/* A count per nanosecond equals billions per second, so the giga rates need no scaling. */
static const struct rate {
  const char *counter, *heading;
  int scale;
} rates[] = {{"flops", "GFLOP/s", 1}, {"bytes", "GB/s", 1}, {NULL, "Per second", 1000000000}};

struct counter_table {
  const struct report *report;
  /* Indices of this counter and of "bytes". The second is out of range if no FLOP/B is shown. */
  size_t counter, bytes;
  const struct rate *rate;
  uint32_t *rows;
  size_t row_count;
  int128 outside_ranges;
};

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct counter_table *table = source;
  if (index == table->row_count) {
    struct spelling amount = spell_amount(table->outside_ranges);
    *row = (struct grid_row){.label = NO_RANGE_LABEL,
                             .figures = {amount, amount, spell_unknown(), spell_unknown()}};
    return;
  }
  const struct profile_range *range = report_row(table->report, table->rows[index]);
  int128 total = amount_in(range->counted, table->counter);
  *row = (struct grid_row){.label = range->label,
                           .figures = {spell_amount(total),
                                       spell_amount(amount_in(range->counted_self, table->counter)),
                                       spell_ratio(total * table->rate->scale, range->total_ns)}};
  if (range->untimed_count && range->total_ns) row->figures[2] = spell_as_estimate(row->figures[2]);
  if (table->bytes < table->report->profile->counter_count)
    row->figures[3] = spell_ratio(total, amount_in(range->counted, table->bytes));
}

static void write_table(struct counter_table table) {
  const struct report *report = table.report;
  const char *name = report->profile->counter_names[table.counter];
  for (uint32_t row = 0; row < report->row_count && table.row_count < report->style->limit; row++)
    if (amount_in(report_row(report, row)->counted, table.counter) ||
        amount_in(report_row(report, row)->counted_self, table.counter))
      table.rows[table.row_count++] = row;
  if (!report->style->only_label && !report->style->group && !report->profile->view.filter)
    table.outside_ranges = profile_counted_outside_ranges(report->profile, table.counter);
  if (!table.row_count && !table.outside_ranges) return;

  for (table.rate = rates; table.rate->counter && strcmp(table.rate->counter, name) != 0;)
    table.rate++;
  table.bytes = table.rate == rates ? profile_find_counter(report->profile, "bytes") : SIZE_MAX;
  const char *headings[] = {"Total", "Self", table.rate->heading,
                            table.bytes < report->profile->counter_count ? "FLOP/B" : NULL, NULL};
  report_named_heading(report, "Counter ", name);
  grid_write(report->out, &(struct grid){.headings = headings,
                                         .row_count = table.row_count + !!table.outside_ranges,
                                         .fill_row = fill_row,
                                         .source = &table});
}

bool counters_write(const struct report *report) {
  if (!report->profile->counter_count) return true;
  uint32_t *rows = scratch_allocate(report->scratch, report->row_count, sizeof *rows);
  for (size_t counter = 0; rows && counter < report->profile->counter_count; counter++)
    write_table((struct counter_table){.report = report, .counter = counter, .rows = rows});
  return rows;
}
