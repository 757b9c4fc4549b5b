#include "config/options.h"

#include <string.h>

#include "base/memory.h"
#include "base/standard_error.h"
#include "config/file_names.h"
#include "config/ranks.h"

#define PREFIX "PROF_"
enum { NAME_COLUMN_WIDTH = 17, DEFAULT_COLUMN_WIDTH = 9 };

struct options options;

/* A parser may set this to say why a value is bad. */
static const char *mistake;

struct option {
  const char *name;
  /* Leaves the target alone, and returns false, if the value is bad. */
  bool (*parse)(struct word value, void *target);
  void *target;
  const char *fallback; /* NULL: the target stays zero */
  const char *shown_default;
  const char *valid;
  const char *help;
};

static bool parse_sync(struct word value, void *target) {
  static const char *const names[] = {"device", "all", "none"};
  int scope = word_find(value, names, LENGTH_OF(names));
  if (scope >= 0) *(enum sync_scope *)target = (enum sync_scope)(SYNC_DEVICE + scope);
  return scope >= 0;
}

static bool parse_timing(struct word value, void *target) {
  *(bool *)target = word_is(value, "adaptive");
  return *(bool *)target || word_is(value, "exact");
}

static bool parse_switch(struct word value, void *target) {
  bool is_on;
  if (!word_to_switch(value, &is_on)) return false;
  *(enum switch_setting *)target = is_on ? SWITCH_ON : SWITCH_OFF;
  return true;
}

/* Copied, since some programs overwrite their environment to change what ps shows. */
static bool parse_text(struct word value, void *target) {
  char *copy = memory_permanent(value.size + 1);
  *(struct word *)target =
      (struct word){copy ? memcpy(copy, value.start, value.size) : value.start, value.size};
  return true;
}

static bool parse_output(struct word value, void *target) {
  struct word names = value, name;
  while (word_next_item(&names, &name))
    if (file_format_of(name) == FORMAT_UNKNOWN) return false;
  return parse_text(value, target);
}

static bool parse_trace(struct word value, void *target) {
  bool is_switch;
  return !word_to_switch(value, &is_switch) && !memchr(value.start, ',', value.size) &&
         file_format_of(value) != FORMAT_FOLDER && parse_text(value, target);
}

static bool parse_ranks(struct word value, void *target) {
  return ranks_choose(value, 0).is_valid && parse_text(value, target);
}

static bool parse_flush(struct word value, void *target) {
  return word_is(value, "never") || word_to_nanoseconds(value, target);
}

static bool parse_schedule(struct word value, void *target) {
  return !(mistake = schedule_plan_parse(value, target));
}

static bool parse_rate(struct word value, void *target) {
  uint64_t rate;
  if (!word_to_number(value, &rate) || !rate || rate > HIGHEST_SAMPLE_RATE) return false;
  *(uint64_t *)target = rate;
  return true;
}

/* The names are copied, since a program may overwrite its environment. */
static bool parse_hw_metrics(struct word value, void *target) {
  struct hw_metrics_option *option = target;
  if (parse_switch(value, &option->setting)) return true;
  struct word rest = value, first;
  char *names = word_next_item(&rest, &first) ? memory_permanent(value.size + 1) : NULL;
  if (names)
    *option = (struct hw_metrics_option){SWITCH_ON, memcpy(names, value.start, value.size)};
  return names;
}

#define SWITCH_VALUES "1/0, on/off, true/false or yes/no"

static const struct option table[] = {
    {"PROF_HELP", parse_switch, &options.help, "0", "0", SWITCH_VALUES, "Print this table"},
    {"PROF_ENABLE", parse_switch, &options.enable, NULL, "1", SWITCH_VALUES,
     "Start with recording on; overrides default=off"},
    {"PROF_EXCLUDE", exclusions_parse, &options.exclusions, NULL, "none",
     "a list of patterns, such as get_*,tiny", "Labels not to record"},
    {"PROF_REPORT", style_parse_parts, &options.report, "table", "table",
     "a list of table, stats and tree, or none", "What to print at exit"},
    {"PROF_SORT", style_parse_sort, &options.report, "entry", "entry",
     "entry, or the name of a column, such as total", "The order of rows"},
    {"PROF_LIMIT", style_parse_limit, &options.report, NULL, "all", "a number above 0, or all",
     "How many rows to print"},
    {"PROF_FOLD", style_parse_fold, &options.report, "1", "1", SWITCH_VALUES,
     "Fold the small branches of the tree"},
    {"PROF_OUTPUT", parse_output, &options.output, NULL, "none",
     "a list of names that end in " OUTPUT_ENDINGS, "Files to write at exit"},
    {"PROF_TRACE", parse_trace, &options.trace, NULL, "none", "one file's name, such as trace.json",
     "A timeline for Perfetto"},
    {"PROF_FLUSH", parse_flush, &options.flush_ns, NULL, "never", "seconds, such as 30 or 0.5",
     "How often to rewrite the output files"},
    {"PROF_LISTEN", parse_switch, &options.listen, "0", "0", SWITCH_VALUES,
     "Let the same user ask for the profile, with prof fetch"},
    {"PROF_SIGNALS", parse_switch, &options.signals, "1", "1", SWITCH_VALUES,
     "Report on a fatal signal that the program does not handle"},
    {"PROF_SYNC", parse_sync, &options.sync, NULL, "device", "device, all or none",
     "Which devices a range waits for"},
    {"PROF_GPU", parse_switch, &options.gpu, "0", "0", SWITCH_VALUES,
     "Add kernel launches, device time, copies and device memory, through CUPTI"},
    {"PROF_NVTX", parse_switch, &options.nvtx, "1", "1", SWITCH_VALUES,
     "Mirror ranges to NVTX when a tool is attached"},
    {"PROF_HW_METRICS", parse_hw_metrics, &options.hw_metrics, NULL, "off",
     "0, 1 for the defaults, or a list of names", "Hardware metrics, through <prof/hw.h>"},
    {"PROF_SCHEDULE", parse_schedule, &options.schedule, NULL, "none",
     "a list such as wait=1,active=3, of skip_first, wait, warmup, active, repeat and accumulate",
     "Which steps to record"},
    {"PROF_STEP", parse_text, &options.step, NULL, "none", "a label",
     "The range whose every end is a step"},
    {"PROF_RANKS", parse_ranks, &options.ranks, NULL, "0", "all, or a list such as 0,4-7",
     "Which ranks record"},
    {"PROF_TIMING", parse_timing, &options.is_adaptive, "exact", "exact", "exact or adaptive",
     "Whether to time every call, or a sample of the tiny and hot ones"},
    {"PROF_SAMPLE", parse_switch, &options.sample, "0", "0", SWITCH_VALUES,
     "Sample the stack of every thread, and report all functions"},
    {"PROF_SAMPLE_RATE", parse_rate, &options.sample_rate, "1000", "1000",
     "a number from 1 to 10000", "The most samples for a second of a thread's processor time"},
    {"PROF_CPU", parse_switch, &options.cpu, "0", "0", SWITCH_VALUES,
     "Add the processor time of each range"},
};

static void print_padded(struct text *out, const char *string, size_t width) {
  text_string(out, string);
  text_spaces(out, width - min_u64(strlen(string), width - 1));
}

static void print_help(void) {
  struct text out = {.deliver = standard_error_deliver};
  print_padded(&out, "Variable", NAME_COLUMN_WIDTH);
  print_padded(&out, "Default", DEFAULT_COLUMN_WIDTH);
  text_string(&out, "Meaning\n");
  for (const struct option *option = table; option < table + LENGTH_OF(table); option++) {
    print_padded(&out, option->name, NAME_COLUMN_WIDTH);
    print_padded(&out, option->shown_default, DEFAULT_COLUMN_WIDTH);
    text_string(&out, option->help);
    if (strcmp(option->valid, SWITCH_VALUES) != 0) text_format(&out, ": %s", option->valid);
    text_string(&out, "\n");
  }
  text_string(&out, "A switch takes " SWITCH_VALUES ".\n");
  text_flush(&out);
}

static bool is_exactly(struct word name, const char *known) {
  return strncmp(name.start, known, name.size) == 0 && known[name.size] == '\0';
}

/* Other tools have PROF_ variables too, so only a name close to one of ours is a mistake. */
static void check_unknown_name(struct word name, const char *variable) {
  const char *nearest = NULL;
  size_t least_distance = SIZE_MAX;
  for (size_t i = 0; i < LENGTH_OF(table); i++) {
    const char *known = table[i].name;
    size_t distance = word_distance(name, known);
    size_t tolerance = strlen(known) > strlen(PREFIX) + 4 ? 2 : 1;
    if (distance <= tolerance && distance < least_distance) {
      nearest = known;
      least_distance = distance;
    }
  }
  if (nearest) warn("%s is not an option, and is ignored; did you mean %s?", variable, nearest);
}

static void read_variable(char **entry) {
  const char *variable = *entry;
  const char *equals = strchr(variable, '=');
  if (!equals || !word_is((struct word){variable, strlen(PREFIX) - 1}, "prof")) return;
  struct word name = {variable, (size_t)(equals - variable)};
  struct word value = word_trimmed(equals + 1);
  if (!value.size) return;

  for (const struct option *option = table; option < table + LENGTH_OF(table); option++) {
    if (!is_exactly(name, option->name)) continue;
    mistake = NULL;
    if (!option->parse(value, option->target))
      warn("%s is not valid%s%s, so the default is used; it takes %s", variable,
           mistake ? ", as " : "", mistake ? mistake : "", option->valid);
    else if (option->parse == parse_output || option->parse == parse_trace)
      file_names_protect_from_children(entry);
    return;
  }
  check_unknown_name(name, variable);
}

static void check_trace(void) {
  for (struct word names = options.output, name; word_next_item(&names, &name);) {
    if (name.size != options.trace.size || memcmp(name.start, options.trace.start, name.size) != 0)
      continue;
    warn("PROF_TRACE has no effect, since PROF_OUTPUT names the same file; give it another name");
    options.trace = (struct word){0};
  }
  if (!options.trace.size || !options.is_adaptive) return;
  warn(
      "PROF_TIMING=adaptive has no effect, since a trace needs every call timed; unset PROF_TRACE");
  options.is_adaptive = false;
}

void options_read(char **environment) {
  options = (struct options){.report.limit = REPORT_NO_LIMIT_GIVEN};
  for (const struct option *option = table; option < table + LENGTH_OF(table); option++)
    if (option->fallback) option->parse(word_trimmed(option->fallback), option->target);
  for (; environment && *environment; environment++) read_variable(environment);
  check_trace();
  if (options.help == SWITCH_ON) print_help();
}
