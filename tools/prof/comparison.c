#include "comparison.h"

#include <math.h>
#include <search.h>
#include <string.h>

#include "cli.h"

static const double ALPHA = 0.05;

static int by_label(const void *a, const void *b) {
  return strcmp(((const struct change *)a)->label, ((const struct change *)b)->label);
}

static struct change *change_of(struct comparison *comparison, const char *label) {
  struct change **known = tfind(&(struct change){.label = label}, &comparison->by_label, by_label);
  if (known) return *known;
  struct change *change = allocate(1, sizeof *change);
  change->label = copy_text(label);
  require_memory(tsearch(change, &comparison->by_label, by_label));
  *(comparison->last ? &comparison->last->next : &comparison->first) = change;
  comparison->change_count++;
  return comparison->last = change;
}

/* Whole nanoseconds are coarse for a tiny range, and the sum gives the fraction. A mean below one
 * nanosecond is noise, and has no useful logarithm. */
static double mean_ns(const struct distribution *time) {
  double finer = (double)time->sum / (double)time->count, rounded = (double)time->mean;
  return fmax(fabs(finer - rounded) <= 1 ? finer : rounded, 1);
}

/* A crashed run, a child process or another rank among the runs would pass for their noise. */
static void check_likeness(struct comparison *comparison, enum side side, const char *path,
                           const struct profile *profile) {
  struct kind_of_run *first = &comparison->kinds[side];
  struct kind_of_run kind = {path, profile->moment, profile->run.is_forked, profile->run.rank};
  if (!first->path) *first = kind;
  const char *difference =
      kind.moment != first->moment ? "one ended early, or by a signal; leave it out"
      : kind.is_forked != first->is_forked
          ? "one is a forked child's; join a run's files with prof merge"
      : kind.rank != first->rank ? "they are of different ranks; join a run's files with prof merge"
                                 : NULL;
  if (difference)
    (comparison->has_gate ? fail : caution)("%s and %s are not runs of one kind, since %s",
                                            first->path, path, difference);
}

void comparison_add_run(struct comparison *comparison, enum side side, const char *path) {
  struct scratch scratch = {0};
  struct profile profile;
  load(path, &profile, &scratch);
  check_likeness(comparison, side, path, &profile);
  for (const struct profile_range *range = profile.ranges;
       range < profile.ranges + profile.range_count; range++)
    if (range->count && range->time.count)
      moments_add(&change_of(comparison, range->label)->sides[side], log(mean_ns(&range->time)));
  counter_changes_add_run(&comparison->counters, side, &profile);
  function_changes_add_run(&comparison->functions, side, &profile);
  comparison->runs[side]++;
  scratch_free(&scratch);
}

static bool can_test(const struct comparison *comparison, const struct change *change) {
  size_t fewest = comparison->has_gate ? FEWEST_RUNS_FOR_GATE : 2;
  return change->sides[BASE].count >= fewest && change->sides[NEW].count >= fewest;
}

static enum verdict verdict_on(const struct comparison *comparison, const struct change *change,
                               double threshold) {
  if (!change->sides[BASE].count) return ONLY_IN_NEW;
  if (!change->sides[NEW].count) return ONLY_IN_BASE;
  if (!can_test(comparison, change)) return UNTESTED;
  if (change->test.p > threshold) return UNCHANGED;
  if (change->test.difference < 0) return FASTER;
  bool is_over = 100 * expm1(change->test.difference) > comparison->gate_percent;
  return comparison->has_gate && is_over ? REGRESSION : SLOWER;
}

void comparison_judge(struct comparison *comparison) {
  double *p_values = allocate(comparison->change_count, sizeof *p_values);
  size_t tested = 0;
  for (struct change *change = comparison->first; change; change = change->next) {
    change->test.difference = change->sides[NEW].mean - change->sides[BASE].mean;
    if (!can_test(comparison, change)) continue;
    change->test = welch_test(&change->sides[BASE], &change->sides[NEW], ALPHA);
    p_values[tested++] = change->test.p;
  }
  function_changes_judge(&comparison->functions, ALPHA);
  double threshold = holm_threshold(p_values, tested, ALPHA);
  for (struct change *change = comparison->first; change; change = change->next)
    comparison->verdict_counts[change->verdict = verdict_on(comparison, change, threshold)]++;
}
