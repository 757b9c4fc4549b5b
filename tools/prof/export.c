/* prof export */
#include <string.h>

#include "base/words.h"
#include "flame.h"
#include "redact.h"
#include "report/files.h"
#include "report/parts.h"
#include "view.h"

enum format { FOLDED, CSV, TREE, HTML, FORMAT_COUNT };

static void check_column(const struct profile *profile, enum format format, enum figure column,
                         const char *path) {
  bool is_work = figures[column].kind == KIND_WORK;
  const char *name = figure_names[column];
  if (!figure_is_measured(profile, column))
    fail("%s: the run did not measure %s; that takes %s", path, name,
         column == FIGURE_CPU ? "PROF_CPU=1" : "PROF_GPU=1 or prof_allocated");
  if (format == HTML && !is_work && column > FIGURE_SELF)
    fail("the page's flame graph needs a value that adds up, and %s does not; use --format folded",
         name);
  if (format == CSV && (is_work || column == FIGURE_DEVICE_SPAN))
    fail("the CSV tables hold times, or with --value peak memory, but not %s; use --format tree",
         name);
}

/* A flame graph's input has no place for the marks of the tables. */
static void mention_mark(const struct profile *profile, enum figure column) {
  char mark = gpu_mark(profile, column);
  if (mark)
    caution("%s is %s; prof report says why", figure_names[column],
            mark == '+' ? "a lower bound" : "an estimate");
}

static void check_counter(const struct profile *profile, enum format format, size_t counter) {
  const char *name = profile->counter_names[counter];
  if (format == CSV)
    fail("the CSV tables hold times and memory, but not %s; use --format tree", name);
  for (size_t i = 0; i < profile->node_count; i++) {
    if (amount_in(profile->nodes[i].counted, counter) >= 0) continue;
    caution("%s is below 0 in some ranges, which a flame graph shows as 0", name);
    break;
  }
}

static _Noreturn void fail_for_value(const struct profile *profile, const char *name) {
  const char *valid = figure_names[FIGURE_COUNT];
  for (int key = FIGURE_COUNT + 1; key < FIGURE_END; key++)
    if (figure_names[key]) valid = joined(valid, ", ", figure_names[key]);
  if (profile->sampling.rate) valid = joined(valid, ", samples", "");
  for (size_t i = 0; i < profile->counter_count; i++)
    valid = joined(valid, ", ", profile->counter_names[i]);
  fail("--value takes a column or a counter: one of %s, not \"%s\"", valid, name);
}

/* A counter hides a column of the same name, which another letter case still reaches. */
static struct flame_value choose_value(const struct profile *profile, enum format format,
                                       const char *name, const char *path) {
  size_t counter = profile_find_counter(profile, name ? name : "");
  if (name && counter < profile->counter_count) {
    check_counter(profile, format, counter);
    return (struct flame_value){.is_counter = true, .counter = counter};
  }
  if (name ? strcasecmp(name, "samples") == 0
           : profile->sampling.samples && (format == HTML || !profile->range_count)) {
    if (!profile->sampling.rate)
      fail("%s: the run was not sampled; that takes prof run --sample", path);
    if (format == CSV) fail("the CSV tables hold ranges, but not samples; use --format tree");
    return (struct flame_value){.column = FIGURE_SELF, .is_samples = true};
  }
  int column = name ? word_find(word_trimmed(name), figure_names, FIGURE_END) : FIGURE_TOTAL;
  if (column < FIGURE_COUNT) fail_for_value(profile, name);
  if (column == FIGURE_SELF_DEVICE) column = FIGURE_DEVICE; /* a frame's own value is that */
  if (column == FIGURE_PEAK && !profile->tracks_memory[MEMORY_DEVICE] &&
      profile->tracks_memory[MEMORY_HOST])
    column = FIGURE_HOST_PEAK;
  check_column(profile, format, column, path);
  return (struct flame_value){.column = column};
}

/* As page/profile.js names it. */
static const char *name_on_page(const struct profile *profile, struct flame_value value) {
  if (value.is_counter) return joined("counter:", profile->counter_names[value.counter], "");
  if (value.is_samples) return "samples";
  if (figures[value.column].kind == KIND_WORK) return figures[value.column].key;
  return value.column == FIGURE_COUNT ? "count" : "time";
}

static int run(int argc, char **argv) {
  static const char *const formats[] = {
      [FOLDED] = "folded", [CSV] = "csv", [TREE] = "tree", [HTML] = "html"};
  static const struct option options[] = {
      {"format", required_argument, NULL, 'F'}, {"value", required_argument, NULL, 'v'},
      {"output", required_argument, NULL, 'o'}, VIEW_OPTIONS,
      {"help", no_argument, NULL, 'h'},         {0}};
  enum format format = FORMAT_COUNT;
  const char *value_name = NULL, *output = NULL;
  struct view view = {0};
  for (int option; (option = next_option(&export_command, argc, argv, ":ho:", options)) != -1;) {
    if (option == 'F') format = option_choice("--format", formats, FORMAT_COUNT);
    if (option == 'v') value_name = optarg;
    if (option == 'o') output = optarg;
    view_take_option(&view, option, argc);
  }
  if (format == FORMAT_COUNT) fail("export needs --format folded, csv, tree or html");
  const char *path = only_file(&export_command, argc, argv);
  struct profile profile;
  load(path, &profile, &heap);
  if (format == FOLDED || format == TREE) view_require_tree(&profile, path);
  struct flame_value value = choose_value(&profile, format, value_name, path);
  if (value.is_counter && format != HTML) view_add_counts_outside_ranges(&profile);
  view_apply(&view, &profile);
  if (format == HTML) redact(&profile);
  if (format != HTML && value.is_samples) profile = view_frames_as_nodes(&profile);

  struct text *out = output_open(output);
  if (format == FOLDED) flame_write_folded(out, &profile, value);
  if (format == TREE) flame_write_tree(out, &profile, value);
  if (format == CSV)
    require_memory(csv_write(
        out, &profile, figures[value.column].kind == KIND_PEAK ? CSV_MEMORY : CSV_TIMING, &heap));
  if (format == HTML)
    require_memory(html_write(out, &profile, name_on_page(&profile, value), &heap));
  output_close();
  if ((format == FOLDED || format == TREE) && !value.is_counter && !value.is_samples)
    mention_mark(&profile, value.column);
  /* These formats have no place for a note that their readers would pass over. */
  if ((format == FOLDED || format == CSV) && view_note(&profile))
    caution("%s", view_note(&profile));
  return 0;
}

const struct command export_command = {
    "export", "turn a saved profile into a web page, a flame graph's input or CSV",
    "usage: prof export --format FORMAT [OPTION...] FILE\n\n"
    "  --format html     one page that works offline\n"
    "  --format folded   stacks for flamegraph.pl and speedscope\n"
    "  --format tree     nested {name, children, value}, for d3-flame-graph\n"
    "  --format csv      the timing table or, with --value peak, the memory table\n"
    "  --value NAME      what sizes the frames: total, samples, count, a counter, "
    "...\n"
    "  -o OUT            write there, not to standard output\n" VIEW_HELP,
    run};
