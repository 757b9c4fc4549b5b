#include "gather.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/name_clash.h"
#include "base/words.h"
#include "cli.h"
#include "merge_profiles.h"
#include "merge_traces.h"
#include "outputs.h"
#include "report/formats.h"

struct files {
  char **paths;
  size_t count;
};

static const char *extension_of(const char *path) {
  return file_extension((struct word){path, strlen(path)}).start;
}

/* Where the path, up to `end`, has that prefix and a number as its last part; else `end`. */
static const char *before_numbered(const char *path, const char *end, const char *prefix) {
  const char *digits = end;
  size_t size = strlen(prefix);
  while (digits > path && digits[-1] >= '0' && digits[-1] <= '9') digits--;
  bool has_it =
      digits < end && (size_t)(digits - path) >= size && strncmp(digits - size, prefix, size) == 0;
  return has_it ? digits - size : end;
}

/* The cycle's .sSTEP, or nothing. */
static struct spelling step_suffix_of(const char *path) {
  const char *end = before_numbered(path, extension_of(path), NAME_CLASH_SUFFIX);
  const char *start = before_numbered(path, end, ".s");
  struct spelling suffix = {0};
  memcpy(suffix.text, start, min_u64((size_t)(end - start), sizeof suffix.text - 1));
  return suffix;
}

static int compare_cycles(const char *first, const char *second) {
  return strverscmp(step_suffix_of(first).text, step_suffix_of(second).text);
}

static int by_cycle(const void *a, const void *b) {
  const char *first = *(char *const *)a, *second = *(char *const *)b;
  int order = compare_cycles(first, second);
  return order ? order : strverscmp(first, second);
}

static struct files find_files(const char *folder, const char *ending) {
  char *escaped = allocate(strlen(folder) + 1, 2), *next = escaped;
  for (; *folder; *next++ = *folder++)
    if (strchr("*?[\\", *folder)) *next++ = '\\';
  glob_t found = {0};
  require_memory(glob(joined(escaped, "/*", ending), GLOB_NOSORT, NULL, &found) != GLOB_NOSPACE);
  struct files files = {allocate(found.gl_pathc, sizeof(char *)), 0};
  while (files.count < found.gl_pathc) {
    files.paths[files.count] = copy_text(found.gl_pathv[files.count]);
    files.count++;
  }
  globfree(&found);
  qsort((void *)files.paths, files.count, sizeof(char *), by_cycle);
  return files;
}

static struct files take_cycle(struct files *files) {
  struct files cycle = {files->paths, 1};
  while (cycle.count < files->count &&
         compare_cycles(cycle.paths[0], cycle.paths[cycle.count]) == 0)
    cycle.count++;
  *files = (struct files){files->paths + cycle.count, files->count - cycle.count};
  return cycle;
}

/* Returns where it went. */
static const char *move_file(const char *from, const char *to) {
  char *path = strncat(allocate(PATH_MAX, 1), to, PATH_MAX - 1);
  int error = whole_file_move(from, path);
  if (error) fail("cannot rename %s to %s: %s", from, to, strerror(error));
  return path;
}

static struct report_style style = {.parts = 1u << REPORT_TABLE, .limit = REPORT_NO_LIMIT_GIVEN};

static bool take_variable(const char *name, bool (*parse)(struct word value, void *style)) {
  struct word value = word_trimmed(getenv(name) ? getenv(name) : "");
  return !value.size || parse(value, &style);
}

/* A bad value is the runtime's to explain, apart from the one that it will not see. */
void gather_take_style(bool is_only_report) {
  if (!take_variable("PROF_REPORT", style_parse_parts) && is_only_report)
    fail("PROF_REPORT takes a list of table, stats and tree, or none, not \"%s\"",
         getenv("PROF_REPORT"));
  take_variable("PROF_SORT", style_parse_sort);
  take_variable("PROF_LIMIT", style_parse_limit);
  take_variable("PROF_FOLD", style_parse_fold);
}

/* Reads each file once. Preloading reaches the launcher of a job too, which is no part of the job,
 * so the files with no rank then have a sum of their own, which is used only if there are no ranks.
 */
static struct profile *add_up(struct files cycle, bool is_preloaded) {
  struct merger *of_job = merger_new(), *of_others = merger_new();
  size_t other_count = 0;
  for (size_t i = 0; i < cycle.count; i++) {
    struct scratch scratch = {0};
    struct profile part;
    load(cycle.paths[i], &part, &scratch);
    bool is_other = is_preloaded && !part.run.has_rank;
    merger_add(is_other ? of_others : of_job, cycle.paths[i], &part, &scratch);
    other_count += is_other;
    scratch_free(&scratch);
  }
  return merger_finish(other_count == cycle.count ? of_others : of_job);
}

/* A lone process keeps what a merge leaves out, unless it is one rank of several. */
static struct profile *read_cycle(struct files cycle, bool is_preloaded) {
  if (cycle.count > 1) return add_up(cycle, is_preloaded);
  struct profile *profile = allocate(1, sizeof *profile);
  load(cycle.paths[0], profile, &heap);
  if (profile->run.world_size <= 1) return profile;
  struct merger *merger = merger_new();
  merger_add(merger, cycle.paths[0], profile, &heap);
  return merger_finish(merger);
}

static void save_and_print(struct files cycle, const char *path, struct gathering how) {
  struct profile *profile = read_cycle(cycle, how.is_preloaded);
  bool is_one_program = how.is_preloaded && !profile->rank_count && !profile->run.has_rank;
  /* The rest was spent in processes that saved nothing. */
  if (is_one_program && profile->sampling.rate && !profile->steps.is_scheduled)
    profile->sampling.cpu_ns += how.cpu_ns - min_u64(profile->sampling.process_ns, how.cpu_ns);
  profile->missing_processes += how.missing_processes;
  if (profile->process_count || is_one_program || how.missing_processes) {
    json_write(output_open(path), profile);
    output_close();
    bool keeps_parts = profile->process_count && !is_one_program;
    for (size_t i = 0; !keeps_parts && i < cycle.count; i++) unlink(cycle.paths[i]);
  } else {
    move_file(cycle.paths[0], path);
  }
  if (cycle.count == 1 && !how.is_only_report) return;

  /* The processes may have printed tables of their own, so the headings tell this one apart. */
  struct report_style of_sum = style;
  if (!how.is_only_report && profile->process_count > 1)
    of_sum.group = joined("all ", spell_integer(profile->process_count).text, " processes");
  struct text out = text_to_stream(stderr);
  require_memory(report_write(&out, profile, &of_sum, &heap));
}

static void gather_cycle(struct files cycle, const char *path, struct gathering how) {
  if (cycle.count > 1 || how.is_only_report || how.missing_processes)
    save_and_print(cycle, path, how);
  else
    move_file(cycle.paths[0], path);
  fprintf(stderr, "Saved %s\n", path);
}

struct gathered gather_profiles(const char *parts, const char *stem, const char *run_suffix,
                                struct gathering how) {
  struct files files = find_files(parts, ".json");
  struct files signed_in = find_files(parts, SIGNED_IN_ENDING);
  for (size_t i = 0; i < signed_in.count; i++) unlink(signed_in.paths[i]);
  bool has_any = files.count;
  while (files.count) {
    struct files cycle = take_cycle(&files);
    how.missing_processes = files.count ? 0 : signed_in.count;
    struct spelling step = step_suffix_of(cycle.paths[0]);
    const char *path = joined(stem, step.text, ".json");
    gather_cycle(cycle, path, how);
    outputs_write(path, joined(run_suffix, step.text, ""), style);
  }
  if (signed_in.count) caution(MISSING_PROCESSES_MESSAGE, signed_in.count);
  return (struct gathered){has_any, signed_in.count};
}

void gather_traces(const char *parts, const char *name, const char *run_suffix) {
  char *stem = copy_text(name);
  stem[extension_of(name) - name] = '\0';
  for (struct files files = find_files(parts, ".json"); files.count;) {
    struct files cycle = take_cycle(&files);
    const char *path = joined(joined(stem, run_suffix, step_suffix_of(cycle.paths[0]).text),
                              extension_of(name), "");
    path = cycle.count > 1 ? merge_traces(cycle.paths, cycle.count, path)
                           : move_file(cycle.paths[0], path);
    for (size_t i = 0; i < cycle.count; i++) unlink(cycle.paths[i]);
    fprintf(stderr, "Saved %s\n", path);
  }
}
