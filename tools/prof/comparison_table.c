/* A comparison as text or Markdown. Each label has a line for its total, and under it one for each
 * other measure that the reader needs to follow the verdict. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "comparison.h"
#include "readings.h"
#include "report/grid.h"
#include "report/spelling.h"

static const char *const verdict_names[VERDICT_COUNT] = {[FASTER] = "faster",
                                                         [SLOWER] = "slower",
                                                         [UNDECIDED] = "UNDECIDED",
                                                         [REGRESSION] = "REGRESSION",
                                                         [ONLY_IN_BASE] = "only in base",
                                                         [ONLY_IN_NEW] = "only in new"};
static const char *const verdict_colours[VERDICT_COUNT] = {[FASTER] = "\033[32m",
                                                           [SLOWER] = "\033[33m",
                                                           [UNDECIDED] = "\033[1;33m",
                                                           [REGRESSION] = "\033[1;31m"};
static const char *const measure_names[MEASURE_COUNT] = {[WITHOUT_STALLS] = "without stalls",
                                                         [AT_FULL_SPEED] = "at full speed",
                                                         [CALL_COUNT] = "count",
                                                         [MEDIAN_CALL] = "median call",
                                                         [PROCESSOR_TIME] = "processor time"};

struct line {
  const struct change *change;
  enum measure measure;
};

struct table {
  const struct comparison *comparison;
  struct line *lines;
  size_t line_count;
  bool has_colour;
};

static bool is_shown(const struct change *change, enum measure measure) {
  if (measure == TOTAL || measure == change->reason || measure == change->cost) return true;
  if (!change->has_shift[measure]) return false;
  /* It may be what keeps a label from passing at full speed. */
  if (measure == WITHOUT_STALLS)
    return change->verdict == UNDECIDED && change->cost == AT_FULL_SPEED;
  bool has_new_count = fabs(change->shifts[CALL_COUNT].difference) > 1e-9;
  if (measure == CALL_COUNT) return has_new_count;
  /* The median of one call is the total. */
  bool has_many_calls = change->shifts[CALL_COUNT].centres[NEW] > 0 || has_new_count;
  return measure == MEDIAN_CALL && has_many_calls &&
         (has_new_count || change->verdict != UNCHANGED);
}

/* Bounded, so that it fits its column. */
static double percent(double log_ratio) { return fmin(100 * expm1(log_ratio), 9999999); }

static uint64_t whole(double value) { return (uint64_t)fmin(value + 0.5, (double)INT64_MAX); }

static struct spelling spell_value(double value, enum measure measure) {
  if (value == 0) return spell_unknown();
  return measure == CALL_COUNT ? spell_integer(whole(value)) : spell_duration(whole(value));
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct table *table = source;
  const struct change *change = table->lines[index].change;
  enum measure measure = table->lines[index].measure;
  const struct shift *shift = &change->shifts[measure];
  *row = (struct grid_row){.indent = measure == TOTAL ? 0 : 2,
                           .label = measure == TOTAL ? change->label : measure_names[measure],
                           .figures = {[2] = spell_unknown(), [3] = spell_unknown()}};
  if (measure == TOTAL) row->trailer = verdict_names[change->verdict];
  if (measure != TOTAL && measure == change->reason && change->verdict > UNCHANGED)
    row->trailer = "(by this)";
  if (table->has_colour) row->colour = verdict_colours[change->verdict];

  bool is_estimate = false;
  for (enum side side = BASE; side < SIDE_COUNT; side++) {
    double value = change->has_shift[measure]
                       ? exp(shift->centres[side])
                       : usual_reading(table->comparison, change, side, measure);
    row->figures[side] = spell_value(value, measure);
    if (!change->is_estimate[side] || measure == CALL_COUNT || value == 0) continue;
    row->figures[side] = spell_as_estimate(row->figures[side]);
    is_estimate = true;
  }
  if (!change->has_shift[measure]) return;
  snprintf(row->figures[2].text, sizeof row->figures[2].text, "%s%+.1f%%", is_estimate ? "~" : "",
           percent(shift->difference));
  double margin = shift_margin(shift);
  if (change->verdict != UNTESTED)
    snprintf(row->figures[3].text, sizeof row->figures[3].text, " %+.1f%% to %+.1f%%",
             percent(shift->difference - margin), percent(shift->difference + margin));
}

static void deliver_as_markdown(void *out, const char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    if (strchr("\\`*_[]<>|~&$!#@", bytes[i])) text_string(out, "\\");
    text_bytes(out, bytes + i, 1);
  }
}

static void write_markdown_text(struct text *out, const char *text) {
  struct text escaped = {.deliver = deliver_as_markdown, .destination = out};
  text_escaped(&escaped, text);
  text_flush(&escaped);
}

static void write_markdown(struct text *out, const struct grid *grid) {
  text_string(out, "| Label |");
  for (size_t i = 0; grid->headings[i]; i++) text_format(out, " %s |", grid->headings[i]);
  text_format(out, " %s |\n|---|", grid->trailer_heading);
  for (size_t i = 0; grid->headings[i]; i++) text_string(out, "--:|");
  text_string(out, "---|\n");
  for (size_t index = 0; index < grid->row_count; index++) {
    struct grid_row row;
    grid->fill_row(grid->source, index, &row);
    text_string(out, row.indent ? "| &emsp;" : "| ");
    write_markdown_text(out, row.label);
    for (size_t i = 0; grid->headings[i]; i++)
      text_format(out, " | %s", row.figures[i].text + (row.figures[i].text[0] == ' '));
    text_string(out, " | ");
    write_markdown_text(out, row.trailer ? row.trailer : "");
    text_string(out, " |\n");
  }
}

static void write_grid(struct text *out, const struct comparison *comparison,
                       const struct grid *grid) {
  (comparison->is_markdown ? write_markdown : grid_write)(out, grid);
}

static void write_changes(struct text *out, const struct comparison *comparison) {
  static const char *const headings[] = {"Base", "New", "Change", "90% interval", NULL};
  struct table table = {.comparison = comparison,
                        .has_colour = !comparison->is_markdown && output_has_colour()};
  for (size_t i = 0; i < comparison->change_count; i++)
    for (enum measure measure = TOTAL; measure < MEASURE_COUNT; measure++) {
      if (!is_shown(comparison->changes[i], measure)) continue;
      table.lines = room_for_one_more(table.lines, table.line_count, sizeof *table.lines);
      table.lines[table.line_count++] = (struct line){comparison->changes[i], measure};
    }
  write_grid(out, comparison,
             &(struct grid){.headings = headings,
                            .trailer_heading = "Verdict",
                            .row_count = table.line_count,
                            .fill_row = fill_row,
                            .source = &table});
  free(table.lines);
}

/* Markdown would join plain lines into one paragraph. */
static void begin_note(struct text *out, const struct comparison *comparison) {
  if (comparison->is_markdown) text_string(out, "- ");
}

static void write_note(struct text *out, const struct comparison *comparison, const char *note) {
  begin_note(out, comparison);
  text_format(out, "%s\n", note);
}

static void write_label(struct text *out, const struct comparison *comparison, const char *label) {
  (comparison->is_markdown ? write_markdown_text : text_escaped)(out, label);
}

enum { MOST_LABELS_IN_NOTE = 10 };

static void end_list(struct text *out, size_t count) {
  if (count > MOST_LABELS_IN_NOTE) text_format(out, " and %lu more", count - MOST_LABELS_IN_NOTE);
  text_string(out, ".\n");
}

static void list_labels(struct text *out, const struct comparison *comparison, const char *title,
                        enum verdict verdict) {
  if (!comparison->verdict_counts[verdict]) return;
  begin_note(out, comparison);
  text_string(out, title);
  for (size_t i = 0, listed = 0; i < comparison->change_count && listed < MOST_LABELS_IN_NOTE;
       i++) {
    if (comparison->changes[i]->verdict != verdict) continue;
    text_string(out, listed++ ? ", " : ": ");
    write_label(out, comparison, comparison->changes[i]->label);
  }
  end_list(out, comparison->verdict_counts[verdict]);
}

static void list_moves(struct text *out, const struct comparison *comparison) {
  if (!comparison->move_count) return;
  begin_note(out, comparison);
  for (size_t i = 0; i < min_u64(comparison->move_count, MOST_LABELS_IN_NOTE); i++) {
    text_string(out, i ? ", " : "Moved: ");
    write_label(out, comparison, comparison->moves[i].from);
    text_string(out, " is now ");
    write_label(out, comparison, comparison->moves[i].to);
  }
  end_list(out, comparison->move_count);
}

static void explain_figures(struct text *out, const struct comparison *comparison) {
  bool has_ranks = false, has_estimates = false, has_line[MEASURE_COUNT] = {0};
  for (size_t i = 0; i < comparison->change_count; i++) {
    const struct change *change = comparison->changes[i];
    has_ranks |= change->is_of_ranks;
    has_estimates |= change->is_estimate[BASE] || change->is_estimate[NEW];
    for (enum measure measure = TOTAL; measure < MEASURE_COUNT; measure++)
      has_line[measure] |= is_shown(change, measure);
  }
  begin_note(out, comparison);
  text_format(out, "Each label's total in a run%s, over %lu base and %lu new runs.\n",
              has_ranks ? ", on its slowest rank" : "", comparison->runs[BASE].count,
              comparison->runs[NEW].count);
  if (has_ranks) write_note(out, comparison, "Counts and median calls are of all the ranks.");
  if (has_estimates) write_note(out, comparison, "A ~ marks an estimate from adaptive timing.");
  if (has_line[WITHOUT_STALLS])
    write_note(out, comparison, "\"Without stalls\" leaves out the calls far above the median.");
  if (has_line[AT_FULL_SPEED])
    write_note(out, comparison,
               "\"At full speed\" takes the whole run at the pace of its fastest calls.");
  if (has_line[WITHOUT_STALLS] || has_line[AT_FULL_SPEED])
    write_note(out, comparison,
               "A change in only a few calls can hide within a total's own interval.");
}

/* What every run leaves out. Runs that differ in this have been refused, or warned of. */
static void explain_extent(struct text *out, const struct comparison *comparison) {
  const struct profile *run = comparison->runs[NEW].profiles;
  if (lacks_ranks(run))
    write_note(out, comparison,
               "The runs lack some ranks, which are not judged; prof run records and joins all.");
  if (run->missing_processes)
    write_note(out, comparison,
               "The runs lack processes that made no last report, which are not judged.");
  if (run->interval.is_set)
    write_note(out, comparison,
               "The runs are intervals, whose totals compare only if each holds the same work.");
}

static void explain_whole_runs(struct text *out, const struct comparison *comparison) {
  const struct shift *blocked = &comparison->times_blocked, *duration = &comparison->duration;
  if (comparison->blocks_more && comparison->verdict_counts[UNDECIDED]) {
    begin_note(out, comparison);
    text_format(out,
                "Sleeps and waits in a run went from %lu to %lu, so long calls may not be stalls, "
                "and a label passes only if its total does.\n",
                whole(expm1(blocked->centres[BASE])), whole(expm1(blocked->centres[NEW])));
  }
  if (comparison->is_longer_unjudged) {
    begin_note(out, comparison);
    text_format(out, "The whole run went from %s to %s. Time outside every label is not judged.\n",
                spell_value(exp(duration->centres[BASE]), TOTAL).text,
                spell_value(exp(duration->centres[NEW]), TOTAL).text);
  }
}

/* Its last line is the verdict, and must not read as a pass unless it is one. */
static void write_outcome(struct text *out, const struct comparison *comparison) {
  const size_t *counts = comparison->verdict_counts;
  char gate[32];
  snprintf(gate, sizeof gate, "%g%%", comparison->gate_percent);
  explain_whole_runs(out, comparison);
  list_labels(out, comparison, joined("Too noisy to rule out a slowdown of ", gate, ""), UNDECIDED);
  list_labels(out, comparison, joined("Regressions above ", gate, ""), REGRESSION);
  if (counts[REGRESSION]) return;
  begin_note(out, comparison);
  if (!counts[UNDECIDED])
    text_format(out, "Passed: no label that matters is slower by more than %s.\n", gate);
  else if (comparison->runs_needed)
    text_format(out, "No verdict: about %lu runs on each side would do.\n",
                comparison->runs_needed);
  else
    text_string(out, "No verdict.\n");
}

static void write_summary(struct text *out, const struct comparison *comparison) {
  text_string(out, "\n");
  explain_figures(out, comparison);
  explain_extent(out, comparison);
  list_moves(out, comparison);
  list_labels(out, comparison, "Appeared", ONLY_IN_NEW);
  list_labels(out, comparison, "Vanished", ONLY_IN_BASE);
  list_labels(out, comparison, "In too few runs to tell a change from noise", UNTESTED);
  if (comparison->has_gate && comparison->tested_count) write_outcome(out, comparison);
}

static void write_section(struct text *out, const struct comparison *comparison, const char *title,
                          struct grid grid) {
  if (!grid.row_count) return;
  text_format(out, "\n%s:\n%s", title, comparison->is_markdown ? "\n" : "");
  write_grid(out, comparison, &grid);
}

void comparison_write(struct text *out, const struct comparison *comparison) {
  write_changes(out, comparison);
  write_summary(out, comparison);
  write_section(out, comparison, "Counters, for each run",
                counter_changes_grid(&comparison->counters));
  write_section(out, comparison, "GPU time, for each run; + or ~ marks missing or late records",
                gpu_changes_grid(&comparison->gpu));
  write_section(out, comparison,
                "The functions that changed most, for each run; ~ marks Self time from samples",
                function_changes_grid(&comparison->functions));
}
