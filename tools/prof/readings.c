#include "readings.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "statistics.h"

/* A call counts as stalled past twice the median plus this. Losing the core costs more, and the
 * ordinary spread of short calls less. */
enum { SHORTEST_STALL_NS = 200000 };

/* A crowded machine may be slow for nine calls in ten, and the very fastest call is too erratic. */
static const double FULL_SPEED_QUANTILE = 0.05;

/* With fewer calls, one cannot tell which were disturbed. */
enum { FEWEST_CALLS_TO_SIFT = 5 };

/* A measure that leaves out more than the rest of a label's total, beyond what the machine is known
 * to have taken, leaves out real work and not noise. */
static const double LEAST_SHARE_OF_TOTAL = 0.25;

/* Of the time in all ranges. */
static const double SHARE_THAT_MATTERS = 0.02;

struct reader {
  struct comparison *comparison;
  void *by_label;
};

/* Declares `side` and `run`. */
#define FOR_EACH_RUN(comparison)                                                                   \
  for (enum side side = BASE; side < SIDE_COUNT; side++)                                           \
    for (size_t run = 0; run < (comparison)->runs[side].count; run++)

static int by_label(const void *a, const void *b) {
  return strcmp(((const struct change *)a)->label, ((const struct change *)b)->label);
}

static struct change *find_change(const struct reader *reader, const char *label) {
  struct change **known = tfind(&(struct change){.label = label}, &reader->by_label, by_label);
  return known ? *known : NULL;
}

static struct change *change_of(struct reader *reader, const char *label) {
  struct change *change = find_change(reader, label);
  if (change) return change;
  struct comparison *comparison = reader->comparison;
  change = allocate(1, sizeof *change);
  change->label = label;
  for (int side = 0; side < SIDE_COUNT; side++)
    change->readings[side] = allocate(comparison->runs[side].count, sizeof(struct reading));
  require_memory(tsearch(change, &reader->by_label, by_label));
  comparison->changes = (struct change **)room_for_one_more(
      (void *)comparison->changes, comparison->change_count, sizeof(void *));
  return comparison->changes[comparison->change_count++] = change;
}

/* The row's reading for that run, which then counts as having the label. */
static double *enter_reading(struct change *change, enum side side, size_t run) {
  double *of = change->readings[side][run].of;
  change->run_counts[side] += of[TOTAL] == 0;
  return of;
}

/* A job lasts as long as its slowest rank. No time is 0, which has no logarithm. */
static double total_of(const struct profile_range *range) {
  return fmax((double)(range->across_ranks.count ? range->across_ranks.max_ns : range->total_ns),
              1);
}

/* Each measure is the total in proportion, which keeps its meaning under recursion, and
 * where only some calls were timed. Without a histogram, the median stands for every call. */
static void sift_calls(const struct distribution *time, double *of) {
  double median = of[MEDIAN_CALL], fast = median;
  double calls = 0, sum = 0, kept_calls = 0, kept_sum = 0;
  for (const struct point *point = time->points; point < time->points + time->point_count;
       point++) {
    calls += (double)point->count;
    sum += (double)point->count * (double)point->value;
  }
  for (const struct point *point = time->points; point < time->points + time->point_count;
       point++) {
    if ((double)point->value > 2 * median + SHORTEST_STALL_NS) break;
    if (kept_calls < calls * FULL_SPEED_QUANTILE) fast = (double)point->value;
    kept_calls += (double)point->count;
    kept_sum += (double)point->count * (double)point->value;
  }
  double mean = time->sum ? (double)time->sum / (double)time->count : (double)time->mean;
  double scale = of[TOTAL] / fmax(mean, 1);
  /* The histogram's values are rounded, and the mean is not. */
  double unstalled = kept_sum > 0 ? mean * (kept_sum / kept_calls) / (sum / calls) : median;
  of[WITHOUT_STALLS] = scale * fmax(unstalled, 1);
  of[AT_FULL_SPEED] = scale * fmax(fast, 1);
}

/* The greatest of the ranks' totals, each at the pace of its own median call. 0 if not known. */
static double slowest_by_median(const struct across_ranks *ranks) {
  double slowest = 0;
  bool has_median = false;
  for (size_t i = 0; ranks->rows && i < ranks->count; i++) {
    const uint64_t *row = ranks->rows[i].figures;
    double total = (double)row[FIGURE_TOTAL];
    if (row[FIGURE_MEDIAN] && row[FIGURE_COUNT] >= FEWEST_CALLS_TO_SIFT) {
      total *= (double)row[FIGURE_MEDIAN] / fmax((double)row[FIGURE_MEAN], 1);
      has_median = true;
    }
    slowest = fmax(slowest, total);
  }
  return has_median ? slowest : 0;
}

/* The histogram pools all the ranks, so it tells only of the average one, and one rank's slow calls
 * would pass for noise in it. The slowest rank takes at least as long as the average one. */
static void sift_ranks(const struct profile_range *range, double *of) {
  of[AT_FULL_SPEED] = slowest_by_median(&range->across_ranks);
  if (of[AT_FULL_SPEED] == 0) return;
  double average[MEASURE_COUNT] = {[TOTAL] =
                                       (double)range->total_ns / (double)range->across_ranks.count,
                                   [MEDIAN_CALL] = of[MEDIAN_CALL]};
  sift_calls(&range->time, average);
  of[WITHOUT_STALLS] = fmax(of[AT_FULL_SPEED], average[WITHOUT_STALLS]);
}

/* For ranks, the busiest one's. 0 if it is not known. */
static double processor_time_of(const struct profile_range *range) {
  const struct across_ranks *ranks = &range->across_ranks;
  uint64_t most = ranks->count > 1 ? 0 : range->cpu_ns;
  for (size_t i = 0; ranks->rows && i < ranks->count; i++)
    most = max_u64(most, ranks->rows[i].figures[FIGURE_CPU]);
  return (double)most;
}

static void read_range(const struct profile_range *range, double *of) {
  of[TOTAL] = total_of(range);
  of[CALL_COUNT] = (double)range->count;
  of[MEDIAN_CALL] = (double)range->time.median;
  of[PROCESSOR_TIME] = processor_time_of(range);
  if (!range->time.median || range->time.count < FEWEST_CALLS_TO_SIFT) return;
  if (range->across_ranks.count > 1)
    sift_ranks(range, of);
  else
    sift_calls(&range->time, of);
}

static bool is_timed(const struct profile_range *range) {
  return range->count && range->time.count;
}

static void read_labels(struct reader *reader) {
  FOR_EACH_RUN (reader->comparison) {
    const struct profile *profile = &reader->comparison->runs[side].profiles[run];
    for (const struct profile_range *range = profile->ranges;
         range < profile->ranges + profile->range_count; range++) {
      if (!is_timed(range)) continue;
      struct change *change = change_of(reader, range->label);
      read_range(range, enter_reading(change, side, run));
      change->is_estimate[side] |= range->untimed_count > 0;
      change->is_of_ranks |= range->across_ranks.count > 1;
    }
  }
}

/* The part of a run that was not spent in waiting for a core. */
static double unstalled_share(const struct profile *run) {
  return run->stalled_ns < run->duration_ns ? 1 - (double)run->stalled_ns / (double)run->duration_ns
                                            : 1;
}

/* How much of the label's true cost the measure holds: its share of the total in the best run or,
 * where every run was stalled, of what the stalls leave. Those fall unevenly on the labels of one
 * run, so the second is of all the runs together. 0 if a run has the label and not the measure. */
static double share_of_cost(const struct runs *runs, const struct reading *readings,
                            enum measure measure) {
  double best = 0, sum = 0, unstalled_sum = 0;
  for (size_t run = 0; run < runs->count; run++) {
    const double *of = readings[run].of;
    if (of[TOTAL] == 0) continue;
    if (of[measure] == 0) return 0;
    best = fmax(best, of[measure] / of[TOTAL]);
    sum += of[measure];
    unstalled_sum += of[TOTAL] * unstalled_share(&runs->profiles[run]);
  }
  return sum > 0 ? fmax(best, sum / unstalled_sum) : 0;
}

static void drop_unsound(const struct comparison *comparison, struct change *change,
                         enum measure measure) {
  bool is_sound = true;
  for (enum side side = BASE; side < SIDE_COUNT; side++)
    is_sound &= share_of_cost(&comparison->runs[side], change->readings[side], measure) >=
                LEAST_SHARE_OF_TOTAL;
  if (is_sound) return;
  FOR_EACH_RUN (comparison) change->readings[side][run].of[measure] = 0;
}

static bool is_in_every_run(const struct comparison *comparison, const struct change *change) {
  return change->run_counts[BASE] == comparison->runs[BASE].count &&
         change->run_counts[NEW] == comparison->runs[NEW].count;
}

/* A label whose own calls cannot be sifted, such as main, is taken to have been disturbed as much
 * as the other labels of the same run. */
static void lend_speed(const struct comparison *comparison, enum side side, size_t run) {
  double sums[AT_FULL_SPEED + 1] = {0};
  for (size_t i = 0; i < comparison->change_count; i++) {
    const double *of = comparison->changes[i]->readings[side][run].of;
    if (!is_in_every_run(comparison, comparison->changes[i])) continue;
    for (int measure = 0; of[AT_FULL_SPEED] > 0 && measure <= AT_FULL_SPEED; measure++)
      sums[measure] += of[measure];
  }
  for (size_t i = 0; sums[AT_FULL_SPEED] > 0 && i < comparison->change_count; i++) {
    double *of = comparison->changes[i]->readings[side][run].of;
    enum measure from = of[WITHOUT_STALLS] > 0 && sums[WITHOUT_STALLS] > 0 ? WITHOUT_STALLS : TOTAL;
    if (of[AT_FULL_SPEED] == 0) of[AT_FULL_SPEED] = of[from] * sums[AT_FULL_SPEED] / sums[from];
  }
}

/* Where the label's tag begins, or NULL. */
static const char *tag_of(const char *label) {
  const char *tag = strstr(label, " [");
  return tag && label[strlen(label) - 1] == ']' ? tag : NULL;
}

static const char *label_of_sum(const char *label) {
  const char *tag = tag_of(label);
  char *plain = copy_text(label);
  if (tag) plain[tag - label] = '\0';
  return joined(plain, " [*]", "");
}

static void add_to_sum(const struct comparison *comparison, struct change *sum,
                       const struct change *part) {
  FOR_EACH_RUN (comparison) {
    const double *of = part->readings[side][run].of;
    if (of[TOTAL] == 0) continue;
    double *sums = enter_reading(sum, side, run);
    for (enum measure measure = TOTAL; measure <= CALL_COUNT; measure++)
      sums[measure] += of[measure] > 0 ? of[measure] : of[TOTAL];
    sum->is_estimate[side] |= part->is_estimate[side];
  }
  sum->is_of_ranks |= part->is_of_ranks;
  sum->part_count++;
}

/* Calls may move from one tag to another, and each of many tags may be too small to matter. */
static void add_up_tags(struct reader *reader) {
  struct comparison *comparison = reader->comparison;
  size_t label_count = comparison->change_count;
  for (size_t i = 0; i < label_count; i++)
    if (tag_of(comparison->changes[i]->label))
      change_of(reader, label_of_sum(comparison->changes[i]->label));
  for (size_t i = 0; comparison->change_count > label_count && i < label_count; i++) {
    const struct change *part = comparison->changes[i];
    struct change *sum = find_change(reader, label_of_sum(part->label));
    if (sum && sum != part) add_to_sum(comparison, sum, part);
  }
  size_t kept = label_count;
  for (size_t i = label_count; i < comparison->change_count; i++)
    if (comparison->changes[i]->part_count > 1)
      comparison->changes[kept++] = comparison->changes[i];
  comparison->change_count = kept;
}

/* The sum of the Self times. A span has none, and nor has a profile that gives only totals. */
static double time_in_ranges(const struct profile *profile) {
  bool has_self_times = false;
  for (size_t i = 0; i < profile->range_count; i++)
    has_self_times |= profile->ranges[i].self_ns > 0;
  double sum = 0;
  for (const struct profile_range *range = profile->ranges;
       range < profile->ranges + profile->range_count; range++) {
    if (!is_timed(range)) continue;
    bool has_self = has_self_times && range->is_in_tree && range->total_ns;
    sum += total_of(range) * (has_self ? (double)range->self_ns / (double)range->total_ns : 1);
  }
  return fmax(sum, 1);
}

/* This tells new work from a label that was renamed, or added inside another. */
static void add_up_ranges(struct reader *reader) {
  struct comparison *comparison = reader->comparison;
  struct change *sum = change_of(reader, "(all ranges)");
  FOR_EACH_RUN (comparison)
    enter_reading(sum, side, run)[TOTAL] = time_in_ranges(&comparison->runs[side].profiles[run]);
  for (size_t i = 0; i < comparison->change_count; i++)
    for (int side = 0; side < SIDE_COUNT; side++)
      sum->is_estimate[side] |= comparison->changes[i]->is_estimate[side];
}

static void read_whole_runs(struct reader *reader) {
  FOR_EACH_RUN (reader->comparison) {
    const struct profile *profile = &reader->comparison->runs[side].profiles[run];
    if (!(profile->function_count || profile->sampling.rate) || !profile->duration_ns) continue;
    double *of = enter_reading(change_of(reader, "(whole run)"), side, run);
    of[TOTAL] = (double)profile->duration_ns;
    if (profile->rank_count < 2) of[PROCESSOR_TIME] = (double)profile->sampling.cpu_ns;
  }
}

double usual_reading(const struct comparison *comparison, const struct change *change,
                     enum side side, enum measure measure) {
  size_t count = 0;
  double *values = calloc(comparison->runs[side].count, sizeof *values);
  require_memory(values);
  for (size_t run = 0; run < comparison->runs[side].count; run++)
    if (change->readings[side][run].of[measure] > 0)
      values[count++] = change->readings[side][run].of[measure];
  double median = median_of(values, count);
  free(values);
  return median;
}

/* What the label adds to a run of that side, if it has the label as often as these do. */
static double weight_of(const struct comparison *comparison, const struct change *change,
                        enum side side) {
  return usual_reading(comparison, change, side, TOTAL) * (double)change->run_counts[side] /
         (double)comparison->runs[side].count;
}

static double greater_weight(const struct comparison *comparison, const struct change *change) {
  return fmax(weight_of(comparison, change, BASE), weight_of(comparison, change, NEW));
}

/* Even where the time is spread thinly over many labels, the costliest of them matter. */
static double weight_that_matters(const struct comparison *comparison) {
  double most = 0, all = 0;
  size_t run_count = comparison->runs[BASE].count + comparison->runs[NEW].count;
  FOR_EACH_RUN (comparison)
    all += time_in_ranges(&comparison->runs[side].profiles[run]) / (double)run_count;
  for (size_t i = 0; i < comparison->change_count; i++)
    most = fmax(most, greater_weight(comparison, comparison->changes[i]));
  return fmin(SHARE_THAT_MATTERS * all, most / 2);
}

/* Whether the new runs spend time that matters in labels that some runs lack. If no label is on
 * both sides, they are not runs of one program, and a sum would only hide that. */
static bool needs_sum_of_ranges(const struct comparison *comparison, double least_weight) {
  double unmatched = 0;
  bool has_common_label = false;
  for (size_t i = 0; i < comparison->change_count; i++) {
    const struct change *change = comparison->changes[i];
    has_common_label |= change->run_counts[BASE] && change->run_counts[NEW];
    if (!is_in_every_run(comparison, change)) unmatched += weight_of(comparison, change, NEW);
  }
  return has_common_label && unmatched >= least_weight;
}

void take_readings(struct comparison *comparison) {
  struct reader reader = {.comparison = comparison};
  read_labels(&reader);
  if (!comparison->change_count) read_whole_runs(&reader);
  for (size_t i = 0; i < comparison->change_count; i++) {
    drop_unsound(comparison, comparison->changes[i], WITHOUT_STALLS);
    drop_unsound(comparison, comparison->changes[i], AT_FULL_SPEED);
  }
  double least_weight = weight_that_matters(comparison);
  if (needs_sum_of_ranges(comparison, least_weight)) add_up_ranges(&reader);
  FOR_EACH_RUN (comparison) lend_speed(comparison, side, run);
  add_up_tags(&reader);
  for (size_t i = 0; i < comparison->change_count; i++)
    comparison->changes[i]->matters =
        greater_weight(comparison, comparison->changes[i]) >= least_weight;
}
