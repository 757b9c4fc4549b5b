#include "comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "moved_lambdas.h"
#include "readings.h"
#include "report/ranks.h"
#include "verdicts.h"

void comparison_set_gate(struct comparison *comparison) {
  char *end;
  double percent = strtod(optarg, &end);
  if (end == optarg || strcmp(end + (*end == '%'), "") != 0 || !isfinite(percent) || percent < 0)
    fail("--fail-above takes a percentage such as 5 or 2.5, not \"%s\"", optarg);
  comparison->has_gate = true;
  comparison->gate_percent = percent;
}

void comparison_refuse_late_gate(const struct comparison *comparison, char **arguments) {
  static const char option[] = "--fail-above";
  for (; !comparison->has_gate && *arguments; arguments++)
    if (strncmp(*arguments, option, strlen(option)) == 0)
      fail("%s comes too late to be one of prof's options; put it first", option);
}

bool lacks_ranks(const struct profile *run) {
  return run->rank_count ? ranks_missing(run) : run->run.has_rank && run->run.world_size > 1;
}

/* A run that holds less of its work than another would look faster. */
static const char *difference_in_extent(const struct profile *a, const struct profile *b) {
  if (a->interval.is_set != b->interval.is_set) return "only one is an interval";
  if (a->moment != b->moment)
    return a->moment == PROFILE_AT_SIGNAL || b->moment == PROFILE_AT_SIGNAL
               ? "only one ended by a signal"
               : "one was saved before the end of its run, or of its cycle";
  if (lacks_ranks(a) != lacks_ranks(b) ||
      (lacks_ranks(a) && max_u64(a->rank_count, 1) != max_u64(b->rank_count, 1)))
    return "one lacks some of its ranks; join all of a run's files with prof merge";
  if (!a->missing_processes != !b->missing_processes)
    return "one lacks processes that made no last report";
  return NULL;
}

/* A crashed run, a child process or another rank among the runs would pass for their noise. */
static const char *difference_in_kind(const struct profile *a, const struct profile *b) {
  if (a->run.is_forked != b->run.is_forked)
    return "one is a forked child's; join a run's files with prof merge";
  if (a->run.rank != b->run.rank || a->rank_count != b->rank_count)
    return "they are of different ranks; join a run's files with prof merge";
  return difference_in_extent(a, b);
}

static void refuse_unlike(const struct comparison *comparison, const char *first_path,
                          const char *second_path, const char *difference) {
  if (difference)
    (comparison->has_gate ? fail : caution)("%s and %s are not runs of one kind, since %s",
                                            first_path, second_path, difference);
}

void comparison_add_run(struct comparison *comparison, enum side side, const char *path) {
  struct runs *runs = &comparison->runs[side];
  runs->profiles = room_for_one_more(runs->profiles, runs->count, sizeof *runs->profiles);
  struct profile *profile = &runs->profiles[runs->count++];
  load(path, profile, &heap);
  if (!runs->first_path) runs->first_path = path;
  refuse_unlike(comparison, runs->first_path, path, difference_in_kind(runs->profiles, profile));
}

static void require_runs_for_gate(const struct runs *runs) {
  if (runs[BASE].count < FEWEST_RUNS_FOR_GATE || runs[NEW].count < FEWEST_RUNS_FOR_GATE)
    fail("too few runs for a gate: it needs %d on each side, and has %lu and %lu; prof run -n 10 "
         "makes more",
         FEWEST_RUNS_FOR_GATE, runs[BASE].count, runs[NEW].count);
}

static void compare_outside_gate(struct comparison *comparison) {
  for (enum side side = BASE; side < SIDE_COUNT; side++)
    for (size_t i = 0; i < comparison->runs[side].count; i++)
      gpu_changes_add_labels(&comparison->gpu, &comparison->runs[side].profiles[i]);
  for (enum side side = BASE; side < SIDE_COUNT; side++)
    for (size_t i = 0; i < comparison->runs[side].count; i++) {
      const struct profile *profile = &comparison->runs[side].profiles[i];
      counter_changes_add_run(&comparison->counters, side, profile);
      function_changes_add_run(&comparison->functions, side, profile);
      gpu_changes_add_run(&comparison->gpu, side, profile);
    }
  function_changes_judge(&comparison->functions, SIGNIFICANCE);
}

int comparison_finish(struct comparison *comparison) {
  const struct runs *runs = comparison->runs;
  if (comparison->has_gate) require_runs_for_gate(runs);
  refuse_unlike(comparison, runs[BASE].first_path, runs[NEW].first_path,
                difference_in_extent(runs[BASE].profiles, runs[NEW].profiles));
  follow_moved_lambdas(comparison);
  take_readings(comparison);
  give_verdicts(comparison);
  compare_outside_gate(comparison);
  comparison_write(output_open(NULL), comparison);
  output_close();

  const size_t *counts = comparison->verdict_counts;
  if (counts[REGRESSION]) return EXIT_REGRESSION;
  if (!comparison->has_gate) return 0;
  if (counts[UNDECIDED] && comparison->gate_percent == 0)
    fail("no number of runs rules out a slowdown of 0%%; give --fail-above the size that matters");
  if (counts[UNDECIDED])
    fail("the runs are too noisy to judge; about %lu runs on each side would do",
         comparison->runs_needed);
  if (!comparison->tested_count)
    fail("the gate has nothing to judge: no range is in %d runs of each side",
         FEWEST_RUNS_FOR_GATE);
  return 0;
}
