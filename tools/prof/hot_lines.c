#include "hot_lines.h"

#include <fnmatch.h>
#include <string.h>

#include "base/sort.h"
#include "cli.h"
#include "report/parts.h"

struct table {
  const struct report *report;
  const struct profile_function *function;
  uint32_t *lines;
};

static int by_time(uint32_t a, uint32_t b, const void *context) {
  const struct profile_line *lines = context;
  return compare_u64(lines[b].self_ns, lines[a].self_ns);
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct table *table = source;
  const struct profile_line *line = &table->report->profile->lines[table->lines[index]];
  row->figures[0] = report_sampled(table->report, line->self_ns);
  row->figures[1] = spell_as_estimate(spell_share(line->self_ns, table->function->self_ns));
  row->figures[2] = spell_integer(line->samples);
  row->trailer = line->file;
  row->line = line->line;
}

static void write_function(struct table table) {
  static const char *const headings[] = {"Self", "Share", "Samples", NULL};
  const struct profile *profile = table.report->profile;
  size_t count = 0;
  for (uint32_t i = 0; i < profile->line_count; i++)
    if (&profile->functions[profile->lines[i].function] == table.function) table.lines[count++] = i;
  sort_indices(table.lines, count, by_time, profile->lines);
  report_named_heading(table.report, "Lines of ", table.function->name);
  if (count)
    grid_write(table.report->out,
               &(struct grid){.has_no_labels = true,
                              .headings = headings,
                              .trailer_heading = "Line",
                              .row_count = min_u64(count, table.report->style->limit),
                              .fill_row = fill_row,
                              .source = &table});
  else
    text_string(table.report->out, table.function->samples
                                       ? "Its lines are not known; build it with -g\n"
                                       : "All its samples are in the functions that it calls\n");
}

void hot_lines_write(struct text *out, const struct profile *profile,
                     const struct report_style *style, const char *name) {
  if (!profile->sampling.rate) fail("--lines needs a sampled run; that takes prof run --sample");
  struct report report = {.out = out, .profile = profile, .style = style, .scratch = &heap};
  struct table table = {&report, .lines = allocate(profile->line_count, sizeof *table.lines)};
  const struct profile_function *end = profile->functions + profile->function_count;
  bool is_exact = false, has_match = false;
  for (table.function = profile->functions; table.function < end; table.function++)
    is_exact |= strcmp(table.function->name, name) == 0;
  for (table.function = profile->functions; table.function < end; table.function++) {
    if (table.function->is_hidden) continue;
    if (!table.function->total_samples || (is_exact ? strcmp(name, table.function->name)
                                                    : fnmatch(name, table.function->name, 0)) != 0)
      continue;
    has_match = true;
    write_function(table);
  }
  if (!has_match) fail("no sampled function matches --lines %s; * stands for any text", name);
  text_string(
      notes_begin(&report),
      "~ marks an estimate from samples. A function that was inlined here has its own lines\n");
}
