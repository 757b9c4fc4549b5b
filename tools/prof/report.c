/* prof report */
#include <stdio.h>
#include <string.h>

#include "base/sort.h"
#include "base/words.h"
#include "callers.h"
#include "hot_lines.h"
#include "rank_tables.h"
#include "view.h"

enum grouping { BY_FILE, BY_THREAD, BY_RANK, NOT_GROUPED };

static void write_report(struct text *out, const struct profile *profile,
                         const struct report_style *style) {
  struct scratch scratch = {0};
  require_memory(report_write(out, profile, style, &scratch));
  scratch_free(&scratch);
}

static const char *file_of(const struct profile_range *range) {
  return range->file ? range->file : "labels made at run time";
}

static int by_file(uint32_t a, uint32_t b, const void *context) {
  const struct profile_range *ranges = context;
  return strcmp(file_of(&ranges[a]), file_of(&ranges[b]));
}

static void write_by_file(struct text *out, const struct profile *whole,
                          struct report_style style) {
  uint32_t *order = allocate(whole->range_count, sizeof *order);
  for (uint32_t i = 0; i < whole->range_count; i++) order[i] = i;
  sort_indices(order, whole->range_count, by_file, whole->ranges);

  struct profile part = *whole;
  part.ranges = allocate(whole->range_count, sizeof *part.ranges);
  part.node_count = part.function_count = 0;
  gpu_drop_tables(&part.gpu);
  part.sampling = (struct profile_sampling){0};
  part.waits = (struct profile_waits){0};
  part.view = (struct profile_view){0};
  for (size_t next = 0; next < whole->range_count; write_report(out, &part, &style)) {
    style.group = file_of(&whole->ranges[order[next]]);
    for (part.range_count = 0; next < whole->range_count &&
                               strcmp(file_of(&whole->ranges[order[next]]), style.group) == 0;)
      part.ranges[part.range_count++] = whole->ranges[order[next++]];
  }
}

static int by_range(uint32_t a, uint32_t b, const void *context) {
  const struct profile_thread_row *rows = context;
  return compare_u64(rows[a].range, rows[b].range);
}

static void write_thread(struct text *out, const struct profile *whole,
                         const struct profile_thread *thread, struct report_style style) {
  uint32_t *order = allocate(thread->row_count, sizeof *order);
  for (uint32_t i = 0; i < thread->row_count; i++) order[i] = i;
  sort_indices(order, thread->row_count, by_range, thread->rows);

  struct profile part = {.ranges = allocate(thread->row_count, sizeof *part.ranges),
                         .run = whole->run};
  for (size_t i = 0; i < thread->row_count; i++) {
    const struct profile_thread_row *row = &thread->rows[order[i]];
    if (!range_has_row(&whole->ranges[row->range])) continue;
    part.ranges[part.range_count++] = (struct profile_range){
        .label = whole->ranges[row->range].label,
        .count = row->count,
        .total_ns = row->total_ns,
        .untimed_count = whole->ranges[row->range].untimed_count,
        .time = {
            .count = row->is_timed, .mean = row->mean_ns, .min = row->min_ns, .max = row->max_ns}};
  }
  char name[128];
  int used = snprintf(name, sizeof name, "thread %lu (%.32s)", thread->id,
                      thread->name ? thread->name : "");
  if (thread->earlier_threads)
    snprintf(name + used, sizeof name - (size_t)used, " and %lu finished ones",
             thread->earlier_threads);
  style.group = name;
  write_report(out, &part, &style);
}

static void check_grouping(enum grouping grouping, const struct report_style *style,
                           const struct profile *profile, const char *path) {
  if (grouping == BY_FILE && style->parts & 1u << REPORT_TREE)
    fail("--group-by file goes with the table and stats reports, not with the tree");
  if (grouping == BY_THREAD && style->parts != 1u << REPORT_TABLE)
    fail("--group-by thread goes with the table alone");
  if (grouping == BY_THREAD && profile->range_count && !profile->thread_count)
    fail("%s: it holds no figures for threads", path);
}

static int run(int argc, char **argv) {
  static const char *const groupings[] = {
      [BY_FILE] = "file", [BY_THREAD] = "thread", [BY_RANK] = "rank"};
  static const struct option options[] = {
      {"report", required_argument, NULL, 'r'},   {"sort", required_argument, NULL, 's'},
      {"limit", required_argument, NULL, 'l'},    {"unit", required_argument, NULL, 'u'},
      {"group-by", required_argument, NULL, 'g'}, {"lines", required_argument, NULL, 'L'},
      {"callers", required_argument, NULL, 'c'},  VIEW_OPTIONS,
      {"no-fold", no_argument, NULL, 'n'},        {"rank", required_argument, NULL, 'R'},
      {"help", no_argument, NULL, 'h'},           {0}};
  struct report_style style = {.parts = 1u << REPORT_TABLE,
                               .limit = REPORT_NO_LIMIT_GIVEN,
                               .has_colour = output_has_colour()};
  struct view view = {0};
  enum grouping grouping = NOT_GROUPED;
  const char *lines_of = NULL, *callers_of = NULL;
  uint64_t rank = 0;
  bool is_of_one_rank = false;
  for (int option; (option = next_option(&report_command, argc, argv, ":h", options)) != -1;) {
    if (option == 'r' && !style_parse_parts(word_trimmed(optarg), &style))
      fail("--report takes a list of table, stats and tree, not \"%s\"", optarg);
    if (option == 's') style.sort = option_choice("--sort", figure_names, FIGURE_END);
    if (option == 'l' && !style_parse_limit(word_trimmed(optarg), &style))
      fail("--limit takes a number above 0, or all, not \"%s\"", optarg);
    if (option == 'n') style.is_unfolded = true;
    if (option == 'u') style.unit = option_choice("--unit", time_unit_names, UNIT_COUNT);
    if (option == 'g') grouping = option_choice("--group-by", groupings, LENGTH_OF(groupings));
    if (option == 'L') lines_of = optarg;
    if (option == 'c') callers_of = optarg;
    if (option == 'R' && !(is_of_one_rank = word_to_number(word_trimmed(optarg), &rank)))
      fail("--rank takes a rank's number, not \"%s\"", optarg);
    view_take_option(&view, option, argc);
  }
  const char *path = only_file(&report_command, argc, argv);
  if (callers_of && (lines_of || grouping != NOT_GROUPED || view.pattern_count || view.depth))
    fail("--callers needs the whole tree, and does not go with --filter, --depth, --group-by or "
         "--lines");
  struct profile profile;
  load(path, &profile, &heap);
  if (profile.run.has_rank && profile.run.rank == rank) is_of_one_rank = false; /* its own file */
  if (is_of_one_rank && (lines_of || callers_of || grouping != NOT_GROUPED))
    fail("--rank takes a rank's table from a merged profile, and does not go with --group-by, "
         "--callers or --lines");
  if (is_of_one_rank) grouping = BY_RANK;
  if (grouping == BY_RANK) rank_tables_check(&profile, is_of_one_rank ? &rank : NULL, &style, path);
  if (grouping != NOT_GROUPED && (lines_of || (profile.function_count && !profile.range_count)))
    fail("--group-by groups ranges, and not functions or their lines");
  check_grouping(grouping, &style, &profile, path);
  if (callers_of || style.parts == 1u << REPORT_TREE) view_require_tree(&profile, path);
  view_apply(&view, &profile);
  if (!profile.range_count && !profile.function_count && !profile.sampling.rate)
    caution("%s: the run recorded no range%s", path,
            profile.interval.is_set ? " in the interval" : "");
  if (profile.moment == PROFILE_WHILE_RUNNING && !profile.interval.is_set)
    caution("%s: saved %s into a run that had not ended", path,
            spell_duration(profile.duration_ns).text);

  struct text *out = output_open(NULL);
  if (lines_of) hot_lines_write(out, &profile, &style, lines_of);
  if (callers_of) callers_write(out, &profile, &style, callers_of);
  if (grouping == NOT_GROUPED && !lines_of && !callers_of) write_report(out, &profile, &style);
  if (grouping == BY_FILE) write_by_file(out, &profile, style);
  for (size_t i = 0; grouping == BY_THREAD && i < profile.thread_count; i++)
    write_thread(out, &profile, &profile.threads[i], style);
  for (size_t i = 0; grouping == BY_RANK && i < profile.rank_count; i++)
    if (!is_of_one_rank || profile.ranks[i] == rank)
      rank_table_write(out, &profile, profile.ranks[i], style);
  if ((grouping != NOT_GROUPED || lines_of) && view_note(&profile))
    text_format(out, "\nNote: %s\n", view_note(&profile));
  output_close();
  return 0;
}

const struct command report_command = {
    "report", "print a saved profile",
    "usage: prof report [OPTION...] FILE\n\n"
    "  --report LIST     of table (the default), stats and tree\n"
    "  --sort COLUMN     such as total, self, count, p95, selfdevice or label\n"
    "  --limit N         print N rows; in the tree, N children of each node\n"
    "  --no-fold         show the small branches of the tree too\n" VIEW_HELP
    "  --callers LABEL   who calls a label or a sampled function, and what it calls; or a pattern\n"
    "  --lines FUNCTION  the hottest lines of a sampled function, or of those that match a "
    "pattern\n"
    "  --unit UNIT       give every time in ns, us, ms or s\n"
    "  --group-by WHAT   a table for each file, thread or rank\n"
    "  --rank N          the table of that rank alone\n",
    run};
