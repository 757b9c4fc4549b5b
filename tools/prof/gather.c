#include "gather.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/words.h"
#include "cli.h"
#include "merge_profiles.h"
#include "merge_traces.h"
#include "report/files.h"
#include "report/report.h"

struct files {
  char **paths;
  size_t count;
};

/* Where the extension begins, or the end. */
static const char *extension_of(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot && !strchr(dot, '/') ? dot : path + strlen(path);
}

/* The extension, with the cycle's .sSTEP before it if there is one. */
static const char *ending_of(const char *path) {
  const char *extension = extension_of(path), *digits = extension;
  while (digits > path && digits[-1] >= '0' && digits[-1] <= '9') digits--;
  bool has_step = digits < extension && digits - path >= 2 && strncmp(digits - 2, ".s", 2) == 0;
  return has_step ? digits - 2 : extension;
}

static int by_cycle(const void *a, const void *b) {
  const char *first = *(char *const *)a, *second = *(char *const *)b;
  int order = strverscmp(ending_of(first), ending_of(second));
  return order ? order : strverscmp(first, second);
}

static struct files find_files(const char *folder) {
  char *escaped = allocate(strlen(folder) + 1, 2), *next = escaped;
  for (; *folder; *next++ = *folder++)
    if (strchr("*?[\\", *folder)) *next++ = '\\';
  glob_t found = {0};
  glob(joined(escaped, "/*.json", ""), GLOB_NOSORT, NULL, &found);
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
         strcmp(ending_of(cycle.paths[0]), ending_of(cycle.paths[cycle.count])) == 0)
    cycle.count++;
  *files = (struct files){files->paths + cycle.count, files->count - cycle.count};
  return cycle;
}

static void move_file(const char *from, const char *to) {
  if (rename(from, to) != 0) fail("cannot rename %s to %s: %s", from, to, strerror(errno));
}

static struct report_style style = {.parts = 1u << REPORT_TABLE, .limit = REPORT_NO_LIMIT_GIVEN};

static bool take_variable(const char *name, bool (*parse)(struct word value, void *style)) {
  struct word value = word_trimmed(getenv(name) ? getenv(name) : "");
  return !value.size || parse(value, &style);
}

/* A bad value is the runtime's to explain, apart from the one that it will not see. */
void gather_take_style(void) {
  if (!take_variable("PROF_REPORT", style_parse_parts))
    fail("PROF_REPORT takes a list of table, stats and tree, or none, not \"%s\"",
         getenv("PROF_REPORT"));
  take_variable("PROF_SORT", style_parse_sort);
  take_variable("PROF_LIMIT", style_parse_limit);
  take_variable("PROF_FOLD", style_parse_fold);
}

/* Sampling sees the launcher of a job too, which is no part of the job. Returns whether any has a
 * rank. */
static bool keep_only_ranks(struct files *cycle) {
  size_t ranked = 0;
  for (size_t i = 0; i < cycle->count; i++) {
    struct scratch scratch = {0};
    struct profile part;
    char *path = cycle->paths[i];
    load(path, &part, &scratch);
    scratch_free(&scratch);
    if (!part.run.has_rank) continue;
    cycle->paths[i] = cycle->paths[ranked];
    cycle->paths[ranked++] = path;
  }
  if (ranked) cycle->count = ranked;
  return ranked;
}

static void gather_cycle(struct files cycle, const char *path, struct gathering how) {
  struct profile profile = {0};
  bool is_one_program = how.is_sampled && !keep_only_ranks(&cycle);
  if (how.always_prints) load(cycle.paths[0], &profile, &heap);
  bool is_merged = cycle.count > 1 || profile.run.world_size > 1;
  if (is_merged) merge_profiles(cycle.paths, cycle.count, &profile);
  if (is_merged || is_one_program) {
    /* The rest was spent in processes that saved nothing. */
    if (is_one_program && !profile.steps.is_scheduled)
      profile.sampling.cpu_ns += how.cpu_ns - min_u64(profile.sampling.process_ns, how.cpu_ns);
    json_write(output_open(path), &profile);
    output_close();
    for (size_t i = 0; is_one_program && i < cycle.count; i++) unlink(cycle.paths[i]);
  } else {
    move_file(cycle.paths[0], path);
  }
  struct text out = text_to_stream(stderr);
  if (how.always_prints || profile.rank_count > 1)
    require_memory(report_write(&out, &profile, &style, &heap));
  fprintf(stderr, "Saved %s\n", path);
}

bool gather_profiles(const char *parts, const char *stem, struct gathering how) {
  struct files files = find_files(parts);
  bool has_any = files.count;
  while (files.count) {
    struct files cycle = take_cycle(&files);
    gather_cycle(cycle, joined(stem, ending_of(cycle.paths[0]), ""), how);
  }
  return has_any;
}

void gather_traces(const char *parts, const char *name, const char *run_suffix) {
  char *stem = copy_text(name);
  stem[extension_of(name) - name] = '\0';
  for (struct files files = find_files(parts); files.count;) {
    struct files cycle = take_cycle(&files);
    char *step_suffix = copy_text(ending_of(cycle.paths[0]));
    *strrchr(step_suffix, '.') = '\0';
    const char *path = joined(joined(stem, run_suffix, step_suffix), extension_of(name), "");
    if (cycle.count > 1)
      merge_traces(cycle.paths, cycle.count, path);
    else
      move_file(cycle.paths[0], path);
    for (size_t i = 0; i < cycle.count; i++) unlink(cycle.paths[i]);
    fprintf(stderr, "Saved %s\n", path);
  }
}
