/* A comparison as text or Markdown. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "comparison.h"
#include "report/grid.h"
#include "report/spelling.h"

static const char *const headings[] = {"Base", "New", "Change", "95% interval", NULL};
static const char *const verdict_names[VERDICT_COUNT] = {[FASTER] = "faster",
                                                         [SLOWER] = "slower",
                                                         [REGRESSION] = "REGRESSION",
                                                         [ONLY_IN_BASE] = "only in base",
                                                         [ONLY_IN_NEW] = "only in new"};

struct table {
  const struct change **changes;
  enum comparison_style style;
};

static struct spelling spell_side(const struct moments *side) {
  return side->count ? spell_duration((uint64_t)(exp(side->mean) + 0.5)) : spell_unknown();
}

/* Bounded, so that it fits its column. */
static double percent(double log_ratio) { return fmin(100 * expm1(log_ratio), 99999999); }

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct table *table = source;
  const struct change *change = table->changes[index];
  const struct welch *test = &change->test;
  *row = (struct grid_row){.label = change->label,
                           .figures = {spell_side(&change->sides[BASE]),
                                       spell_side(&change->sides[NEW]), spell_unknown(),
                                       spell_unknown()},
                           .trailer = verdict_names[change->verdict]};
  if (change->verdict > REGRESSION) return;
  snprintf(row->figures[2].text, sizeof row->figures[2].text, "%+.1f%%", percent(test->difference));
  if (change->verdict != UNTESTED)
    snprintf(row->figures[3].text, sizeof row->figures[3].text, " %+.1f%% to %+.1f%%",
             percent(test->difference - test->margin), percent(test->difference + test->margin));
  if (table->style == COLOURED && change->verdict >= FASTER)
    row->colour = change->verdict == FASTER   ? "\033[32m"
                  : change->verdict == SLOWER ? "\033[33m"
                                              : "\033[1;31m";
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
    text_string(out, "| ");
    write_markdown_text(out, row.label);
    for (size_t i = 0; grid->headings[i]; i++)
      text_format(out, " | %s", row.figures[i].text + (row.figures[i].text[0] == ' '));
    text_string(out, " | ");
    write_markdown_text(out, row.trailer ? row.trailer : "");
    text_string(out, " |\n");
  }
}

static void write_summary(struct text *out, const struct comparison *comparison) {
  const size_t *counts = comparison->verdict_counts;
  text_format(out, "\nThe mean time of a call, over %lu base and %lu new runs.\n",
              comparison->runs[BASE], comparison->runs[NEW]);
  if (counts[UNTESTED])
    text_format(out, "Ranges with too few runs to tell a change from noise: %lu.\n",
                counts[UNTESTED]);
  if (!comparison->has_gate) return;
  char gate[32];
  snprintf(gate, sizeof gate, "%g", comparison->gate_percent);
  text_format(out, "Regressions above %s%%: %lu.\n", gate, counts[REGRESSION]);
}

static void write_section(struct text *out, const char *title, struct grid grid,
                          enum comparison_style style) {
  if (!grid.row_count) return;
  text_format(out, "\n%s:\n%s", title, style == MARKDOWN ? "\n" : "");
  (style == MARKDOWN ? write_markdown : grid_write)(out, &grid);
}

void comparison_write(struct text *out, const struct comparison *comparison,
                      enum comparison_style style) {
  struct table table = {allocate(comparison->change_count, sizeof(void *)), style};
  struct grid grid = {
      .headings = headings, .trailer_heading = "Verdict", .fill_row = fill_row, .source = &table};
  for (const struct change *change = comparison->first; change; change = change->next)
    table.changes[grid.row_count++] = change;
  if (grid.row_count || !comparison->functions.count) {
    (style == MARKDOWN ? write_markdown : grid_write)(out, &grid);
    write_summary(out, comparison);
  }
  write_section(out, "Counters, for each run", counter_changes_grid(&comparison->counters), style);
  write_section(out,
                "The functions that changed most, for each run; ~ marks Self time from samples",
                function_changes_grid(&comparison->functions), style);
}
