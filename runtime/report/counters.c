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
  table.row_count = min_u64(table.row_count, report->style->limit);
  if (report->style->only_label || report->style->group || report->profile->view.filter)
    table.outside_ranges = 0;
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

static void add_row(struct counter_table *table, uint32_t row) {
  if (table->rows) table->rows[table->row_count] = row;
  table->row_count++;
}

/* Gives each table its rows or, while it has no room for them, only their number. A row visits only
 * the counters that it has. */
static void deal_rows(const struct report *report, struct counter_table *tables) {
  for (uint32_t row = 0; row < report->row_count; row++) {
    const struct profile_range *range = report_row(report, row);
    FOR_EACH_AMOUNT (each, range->counted)
      if (each->value) add_row(&tables[each->counter], row);
    FOR_EACH_AMOUNT (each, range->counted_self)
      if (each->value && !amount_in(range->counted, each->counter))
        add_row(&tables[each->counter], row);
  }
}

bool counters_write(const struct report *report) {
  size_t count = report->profile->counter_count;
  if (!count) return true;
  struct counter_table *tables = scratch_allocate(report->scratch, count, sizeof *tables);
  const int128 *outside = profile_counted_outside_ranges(report->profile, report->scratch);
  if (!tables || !outside) return false;
  deal_rows(report, tables);
  for (size_t i = 0; i < count; i++) {
    uint32_t *rows = scratch_allocate(report->scratch, tables[i].row_count, sizeof *rows);
    if (!rows) return false;
    tables[i] = (struct counter_table){report, i, .rows = rows, .outside_ranges = outside[i]};
  }
  deal_rows(report, tables);
  for (size_t i = 0; i < count; i++) write_table(tables[i]);
  return true;
}
