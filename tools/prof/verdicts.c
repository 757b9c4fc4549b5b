#include "verdicts.h"

#include <math.h>
#include <stdlib.h>

#include "cli.h"
#include "readings.h"
#include "statistics.h"

/* Every test is a chance of a false alarm. So the measures other than a row's cost, and the rows
 * that do not matter, get only these parts of the level of significance. */
static const double LEVEL_FOR_OTHER_MEASURES = 0.1, LEVEL_FOR_MINOR_LABELS = 0.1;

/* Of significance, for a figure of the whole run. None of those can fail the gate. */
static const double LEVEL_FOR_WHOLE_RUNS = 0.01;

/* Choosing among estimators raises false alarms too. Only the cost must be sharp, so the other
 * measures leave runs out only where that makes their interval this many times narrower. */
static const double LEAST_GAIN_FOR_OTHER_MEASURES = 3;

/* Without a gate, the size of change that a measure should be able to show. */
static const double USUAL_PERCENT = 10;

/* Percentiles come from a histogram with bars 1% wide, of a clock that moves in steps. */
static const double HISTOGRAM_ERROR = 0.003, CLOCK_ERROR_NS = 4;

enum { FEWEST_LABELS_FOR_DRIFT = 3, MOST_RUNS_TO_ASK_FOR = 10000 };

/* What a row is judged against. */
struct standard {
  bool has_gate;
  double limit; /* the logarithm of the ratio that --fail-above allows */
  double level; /* of significance, one-sided */
  double drift; /* how much more the machine seems to have slowed the new runs; may be negative */
  bool blocks_more;
};

static double least_error_of(const struct comparison *comparison, const struct change *change,
                             enum measure measure) {
  double median = usual_reading(comparison, change, BASE, MEDIAN_CALL);
  if (measure != MEDIAN_CALL && measure != AT_FULL_SPEED) return 0;
  return HISTOGRAM_ERROR + (median > 0 ? CLOCK_ERROR_NS / median : 0);
}

static void find_shift(const struct comparison *comparison, struct change *change,
                       enum measure measure, double least_gain) {
  struct sample samples[SIDE_COUNT];
  bool is_whole = true, can_pair = comparison->runs[BASE].count == comparison->runs[NEW].count;
  for (enum side side = BASE; side < SIDE_COUNT; side++) {
    size_t run_count = comparison->runs[side].count;
    struct sample *sample = &samples[side];
    *sample = (struct sample){calloc(run_count, sizeof(double)), 0};
    require_memory(sample->values);
    for (size_t run = 0; run < run_count; run++)
      if (change->readings[side][run].of[measure] > 0)
        sample->values[sample->count++] = log(change->readings[side][run].of[measure]);
    is_whole &= sample->count == change->run_counts[side];
    can_pair &= sample->count == run_count;
  }
  double least_error = least_error_of(comparison, change, measure);
  /* A stall does not change a count, so none is left out. */
  if (is_whole)
    change->shifts[measure] = measure == CALL_COUNT
                                  ? shift_of_all(samples, least_error)
                                  : shift_despite_noise(samples, least_error, can_pair, least_gain);
  change->has_shift[measure] = is_whole;
  free(samples[BASE].values);
  free(samples[NEW].values);
}

/* The fullest measure of cost that is sharp enough for the limit or, if none is, the sharpest. */
static enum measure best_cost(const struct change *change, double limit) {
  enum measure best = TOTAL;
  for (enum measure next = WITHOUT_STALLS; next <= AT_FULL_SPEED; next++) {
    double margin = shift_margin(&change->shifts[best]);
    if (change->has_shift[next] && margin > limit / 3 &&
        shift_margin(&change->shifts[next]) < margin)
      best = next;
  }
  return best;
}

static double upper_bound(const struct shift *shift) {
  return shift->difference + shift_margin(shift);
}

static double added_ns(const struct shift *shift) {
  return exp(shift->centres[NEW]) - exp(shift->centres[BASE]);
}

static bool rose(const struct shift *shift, double level) {
  return shift->difference > 0 && shift_chance(shift) <= level;
}

static bool fell(const struct shift *shift, double level) {
  return shift->difference < 0 && shift_chance(shift) <= level;
}

/* Whether a rise of that measure would mean that the label became slower. */
static bool is_evidence(const struct change *change, enum measure measure,
                        struct standard standard) {
  const struct shift *cost = &change->shifts[change->cost];
  if (!change->has_shift[measure]) return false;
  /* The median of ranks is that of all their calls, and only the slowest rank holds the job up. So,
   * like a count, it is evidence only where the cost rose too. */
  switch (measure == MEDIAN_CALL && change->is_of_ranks ? CALL_COUNT : measure) {
  case CALL_COUNT: /* the same work may have been split into more calls */
    return cost->difference > standard.limit;
  case MEDIAN_CALL: /* or joined into fewer */
  case WITHOUT_STALLS:
    return !fell(cost, standard.level) && cost->difference > -standard.limit;
  case PROCESSOR_TIME: /* a wait may have become a spin, or may be nearly all that the label does */
    return upper_bound(&change->shifts[TOTAL]) > standard.limit &&
           added_ns(&change->shifts[measure]) > expm1(standard.limit) * exp(cost->centres[BASE]);
  case AT_FULL_SPEED: /* for ranks, the time without stalls may be only the average rank's */
    return change->cost == AT_FULL_SPEED || (change->is_of_ranks && change->cost == WITHOUT_STALLS);
  default:
    return true;
  }
}

/* The machine's part in a measure's shift. It cannot be more than the measure's own noise allows,
 * so on a quiet machine a change in every label is not taken for drift. */
static double drift_in(const struct change *change, enum measure measure, double drift) {
  double most = 2 * shift_margin(&change->shifts[measure]);
  if (measure == CALL_COUNT || measure == AT_FULL_SPEED) return 0;
  return fmax(fmin(drift, most), -most);
}

static double own_difference(const struct change *change, enum measure measure, double drift) {
  return change->shifts[measure].difference - drift_in(change, measure, drift);
}

/* What one measure says of the row. Drift can keep the row from failing or from passing, but
 * never makes it fail or pass. */
static enum verdict verdict_by(const struct change *change, enum measure measure,
                               struct standard standard) {
  const struct shift *shift = &change->shifts[measure];
  struct shift least = *shift;
  least.difference = own_difference(change, measure, fmax(standard.drift, 0));
  bool is_cost = measure == change->cost, is_over = least.difference > standard.limit;
  bool is_ruled_out = upper_bound(shift) <= standard.limit &&
                      own_difference(change, measure, standard.drift) <= standard.limit;
  if (measure == AT_FULL_SPEED) {
    /* The fastest calls speak for the others only where those do not contradict them. */
    enum measure fuller = change->has_shift[WITHOUT_STALLS] ? WITHOUT_STALLS : TOTAL;
    is_over &= change->shifts[fuller].difference > standard.limit / 2;
    is_ruled_out &= own_difference(change, fuller, fmax(standard.drift, 0)) <= standard.limit;
  }
  double level = standard.level * (is_cost ? 1 : LEVEL_FOR_OTHER_MEASURES);
  if (standard.has_gate && is_over && rose(&least, level)) return REGRESSION;
  /* The cost must be shown to be under the limit. So must the total where the program has begun to
   * block more, since a new wait looks like a stall. The rest must only show no sign of a rise. */
  bool is_in_doubt = is_cost || (measure == TOTAL && standard.blocks_more) ||
                     rose(&least, is_over ? standard.level : level);
  if (standard.has_gate && change->matters && is_in_doubt && !is_ruled_out) return UNDECIDED;
  if (rose(&least, level)) return SLOWER;
  return is_cost && fell(shift, level) ? FASTER : UNCHANGED;
}

/* The gravest verdict of any measure is the row's. */
static void judge(const struct comparison *comparison, struct change *change,
                  struct standard standard) {
  change->cost = change->reason = best_cost(change, standard.limit);
  for (enum measure measure = TOTAL; measure < MEASURE_COUNT; measure++)
    if (measure != change->cost)
      find_shift(comparison, change, measure, LEAST_GAIN_FOR_OTHER_MEASURES);
  change->verdict = verdict_by(change, change->cost, standard);
  for (enum measure measure = TOTAL; measure < MEASURE_COUNT; measure++) {
    if (!is_evidence(change, measure, standard)) continue;
    enum verdict verdict = verdict_by(change, measure, standard);
    if (verdict <= change->verdict) continue;
    change->verdict = verdict;
    change->reason = measure;
  }
}

/* The margin shrinks with the root of the runs. It must fit between the estimate and the limit with
 * half as much again to spare, which gives a rerun four chances in five. The estimate is noisy
 * too, so it is not trusted to be very near the limit or below 0. */
static size_t runs_to_decide(const struct change *change, size_t runs, double limit) {
  const struct shift *shift = &change->shifts[change->reason];
  double room = fmin(fmax(fabs(limit - shift->difference), limit / 2), limit);
  double growth = fmax(pow(1.5 * shift_margin(shift) / room, 2), 1.5);
  return (size_t)fmin(ceil(growth * (double)runs), MOST_RUNS_TO_ASK_FOR);
}

/* Finds the row's shifts. False if it cannot be tested, and then it has its verdict. */
static bool prepare(const struct comparison *comparison, struct change *change) {
  size_t in_base = change->run_counts[BASE], in_new = change->run_counts[NEW];
  change->verdict = !in_base ? ONLY_IN_NEW : !in_new ? ONLY_IN_BASE : UNTESTED;
  for (enum measure measure = TOTAL; in_base && in_new && measure < MEASURE_COUNT; measure++)
    find_shift(comparison, change, measure, 1);
  return min_u64(in_base, in_new) >= (comparison->has_gate ? FEWEST_RUNS_FOR_GATE : 2);
}

/* A machine that was busier during the new runs slows the ordinary calls of all the labels, and
 * not their fastest calls. One that was less busy makes every label seem faster. */
static double find_drift(const struct comparison *comparison) {
  double *gaps = allocate(comparison->change_count, sizeof *gaps);
  size_t count = 0;
  for (size_t i = 0; i < comparison->change_count; i++) {
    const struct change *change = comparison->changes[i];
    if (change->matters && !change->part_count && change->has_shift[WITHOUT_STALLS] &&
        change->has_shift[AT_FULL_SPEED])
      gaps[count++] = change->shifts[WITHOUT_STALLS].difference -
                      fmax(change->shifts[AT_FULL_SPEED].difference, 0);
  }
  return count >= FEWEST_LABELS_FOR_DRIFT ? median_of(gaps, count) : 0;
}

/* These two give 0 if the run lacks the figure. */
static double duration_of(const struct profile *run) { return (double)run->duration_ns; }

static double one_more_than_times_blocked(const struct profile *run) {
  return run->has_times_blocked ? (double)run->times_blocked + 1 : 0;
}

static struct shift shift_of_whole_runs(const struct comparison *comparison,
                                        double (*figure_of)(const struct profile *run)) {
  struct sample samples[SIDE_COUNT];
  for (enum side side = BASE; side < SIDE_COUNT; side++) {
    const struct runs *runs = &comparison->runs[side];
    samples[side] = (struct sample){allocate(runs->count, sizeof(double)), runs->count};
    for (size_t run = 0; run < runs->count; run++) {
      double figure = figure_of(&runs->profiles[run]);
      if (figure == 0) return (struct shift){0};
      samples[side].values[run] = log(figure);
    }
  }
  return shift_of_all(samples, 0);
}

void give_verdicts(struct comparison *comparison) {
  bool *can_test = allocate(comparison->change_count, sizeof *can_test);
  size_t tested = 0, mattering = 0;
  for (size_t i = 0; i < comparison->change_count; i++) {
    tested += can_test[i] = prepare(comparison, comparison->changes[i]);
    mattering += can_test[i] && comparison->changes[i]->matters;
  }
  double limit = log1p((comparison->has_gate ? comparison->gate_percent : USUAL_PERCENT) / 100);
  comparison->tested_count = tested;
  comparison->times_blocked = shift_of_whole_runs(comparison, one_more_than_times_blocked);
  comparison->blocks_more = rose(&comparison->times_blocked, LEVEL_FOR_WHOLE_RUNS);
  struct standard standard = {.has_gate = comparison->has_gate,
                              .limit = limit,
                              .drift = find_drift(comparison),
                              .blocks_more = comparison->blocks_more};
  size_t runs = min_u64(comparison->runs[BASE].count, comparison->runs[NEW].count);
  for (size_t i = 0; i < comparison->change_count; i++) {
    struct change *change = comparison->changes[i];
    /* Bonferroni's correction, but many tiny labels must not blunt the test of costly ones. */
    standard.level = change->matters
                         ? SIGNIFICANCE / (double)max_u64(mattering, 1)
                         : SIGNIFICANCE * LEVEL_FOR_MINOR_LABELS / (double)max_u64(tested, 1);
    if (can_test[i]) judge(comparison, change, standard);
    comparison->verdict_counts[change->verdict]++;
    if (change->verdict == UNDECIDED && limit > 0)
      comparison->runs_needed =
          max_u64(comparison->runs_needed, runs_to_decide(change, runs, limit));
  }
  comparison->duration = shift_of_whole_runs(comparison, duration_of);
  comparison->is_longer_unjudged = !comparison->verdict_counts[REGRESSION] &&
                                   comparison->duration.difference > limit &&
                                   rose(&comparison->duration, LEVEL_FOR_WHOLE_RUNS);
}
