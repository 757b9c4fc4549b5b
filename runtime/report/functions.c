/* The table of functions: their sampled time, and their counted calls. */
#include <string.h>

#include "base/sort.h"
#include "report/grid.h"
#include "report/parts.h"

enum { USUAL_ROWS = 25 };
enum column { SELF, SHARE, TOTAL, SAMPLES, CALLS, PER_CALL, COLUMN_COUNT };

struct table {
  const struct report *report;
  uint32_t *order;
  enum column first, end;
};

static int compare_functions(uint32_t a, uint32_t b, const void *context) {
  const struct report *report = context;
  const struct profile_function *first = &report->profile->functions[a],
                                *second = &report->profile->functions[b];
  enum figure key = report->style->sort;
  int order = key == FIGURE_LABEL   ? strcmp(first->name, second->name)
              : key == FIGURE_COUNT ? compare_u64(second->calls, first->calls)
              : key == FIGURE_TOTAL ? compare_u64(second->total_ns, first->total_ns)
                                    : 0;
  if (!order) order = compare_u64(second->self_ns, first->self_ns);
  if (!order) order = compare_u64(second->total_ns, first->total_ns);
  return order ? order : compare_u64(second->calls, first->calls);
}

void functions_set_place(const struct profile_function *function, struct grid_row *row) {
  const char *slash = function->file ? strrchr(function->file, '/') : NULL;
  row->trailer = slash ? slash + 1 : function->file ? function->file : function->library;
  row->line = function->file ? function->line : 0;
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct table *table = source;
  const struct report *report = table->report;
  const struct profile_function *function = &report->profile->functions[table->order[index]];
  struct spelling cells[COLUMN_COUNT] = {
      [SELF] = report_sampled(report, function->self_ns),
      [SHARE] =
          spell_as_estimate(spell_share(function->self_ns, report->profile->sampling.sampled_ns)),
      [TOTAL] = report_sampled(report, function->total_ns),
      [SAMPLES] = spell_integer(function->samples),
      [CALLS] = function->has_calls ? spell_integer(function->calls) : spell_unknown(),
      [PER_CALL] =
          function->calls && function->total_ns
              ? report_sampled(report,
                               max_u64(divide_rounding(function->total_ns, function->calls), 1))
              : spell_unknown()};
  const struct profile_partial *partial = &report->profile->partial;
  if (partial->calls) cells[CALLS] = spell_as_lower_bound(cells[CALLS], function->calls);
  if (partial->samples) {
    cells[SELF] = spell_as_lower_bound(cells[SELF], function->self_ns);
    cells[TOTAL] = spell_as_lower_bound(cells[TOTAL], function->total_ns);
  }
  if (partial->calls || partial->samples) cells[PER_CALL] = spell_unknown();
  for (enum column column = table->first; column < table->end; column++)
    row->figures[column - table->first] = cells[column];
  row->label = function->name;
  functions_set_place(function, row);
}

bool functions_write(struct report *report) {
  const char *headings[COLUMN_COUNT + 1] = {"Self",    "Share", "Total",
                                            "Samples", "Calls", "Per call"};
  const struct profile *profile = report->profile;
  bool is_sampled = profile->sampling.rate, has_calls = false;
  struct table table = {
      .report = report,
      .order = scratch_allocate(report->scratch, profile->function_count, sizeof(uint32_t))};
  if (!table.order) return false;
  for (uint32_t i = 0; i < profile->function_count; i++) {
    const struct profile_function *function = &profile->functions[i];
    if (function->is_hidden) continue;
    if (function->total_samples || function->calls) table.order[report->function_count++] = i;
    has_calls |= function->has_calls;
  }
  if (!report->function_count) return true;
  sort_indices(table.order, report->function_count, compare_functions, report);
  table.first = is_sampled ? SELF : CALLS;
  table.end = !has_calls ? CALLS : is_sampled ? COLUMN_COUNT : PER_CALL;
  headings[table.end] = NULL;
  bool has_limit = report->style->limit != REPORT_NO_LIMIT_GIVEN;
  report->shown_function_count =
      min_u64(report->function_count, has_limit || !is_sampled ? report->style->limit : USUAL_ROWS);
  report_heading(report, "Functions");
  grid_write(report->out, &(struct grid){.headings = headings + table.first,
                                         .last_label_heading = "Function",
                                         .trailer_heading = "Location",
                                         .row_count = report->shown_function_count,
                                         .fill_row = fill_row,
                                         .source = &table});
  return true;
}
