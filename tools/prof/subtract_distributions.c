#include "subtract_distributions.h"

#include <math.h>

#include "cli.h"
#include "profile/distribution.h"
#include "profile/figures.h"

enum {
  EXACT_CALLS = 64,
  /* A value moves to the middle of its bucket once there are many, and a bucket is up to 1/64 of
   * its values wide. This allows for two buckets. */
  NEAR_DIVISOR = 32,
  CLOCK_ERROR_DIVISOR = 10000,
  /* The percentiles are unknown if over a tenth of the calls began before the interval, since the
   * histogram has their whole durations. A suspended call may have left a wrong entry there, so
   * only a hundredth may be those. */
  MOST_RUNNING_DIVISOR = 10,
  MOST_SUSPENDED_DIVISOR = 100,
};

static const uint64_t FROM_ALL_CALLS = FIGURE_BIT(FIGURE_MIN) | FIGURE_BIT(FIGURE_MAX) |
                                       FIGURE_BIT(FIGURE_STD) | FIGURE_BIT(FIGURE_FIRST) |
                                       FIGURE_BIT(FIGURE_LAST);

static size_t first_point_from(const struct distribution *values, uint64_t value) {
  size_t low = 0, high = values->point_count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (values->points[middle].value < value)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Takes the calls from the nearest point that has enough. False if none is near. */
static bool remove_calls(struct distribution *values, struct point calls) {
  uint64_t reach = calls.value / NEAR_DIVISOR + 1, least_distance = reach + 1;
  struct point *nearest = NULL;
  for (size_t i = first_point_from(values, calls.value - min_u64(reach, calls.value));
       i < values->point_count && values->points[i].value < calls.value + least_distance; i++) {
    struct point *point = &values->points[i];
    if (point->count < calls.count) continue;
    nearest = point;
    least_distance = max_u64(point->value, calls.value) - min_u64(point->value, calls.value);
  }
  if (nearest) nearest->count -= calls.count;
  return nearest || !calls.count;
}

static bool subtract_histogram(struct distribution *later, struct distribution *earlier,
                               const struct unfinished *unfinished) {
  if (!later->has_percentiles || !earlier->has_percentiles ||
      unfinished->running > later->count / MOST_RUNNING_DIVISOR ||
      unfinished->suspended > later->count / MOST_SUSPENDED_DIVISOR)
    return false;
  for (const struct open_call *call = unfinished->durations; call; call = call->next)
    if (!remove_calls(earlier, (struct point){call->ns, 1})) return false;
  for (size_t i = 0; i < earlier->point_count; i++)
    if (!remove_calls(later, earlier->points[i])) return false;
  return true;
}

static void finish_histogram(struct distribution *values, bool is_known, uint64_t longest) {
  size_t kept = 0;
  for (size_t i = 0; is_known && i < values->point_count; i++)
    if (values->points[i].count)
      values->points[kept++] =
          (struct point){min_u64(values->points[i].value, longest), values->points[i].count};
  values->point_count = kept;
  require_memory(distribution_finish(values, &heap));
  if (!values->has_percentiles) values->point_count = 0;
}

static void take_from_exact_points(struct distribution *values) {
  long double mean = 0, squares = 0;
  const struct point *end = values->points + values->point_count;
  for (const struct point *point = values->points; point < end; point++)
    mean += (long double)point->value * point->count / values->count;
  for (const struct point *point = values->points; point < end; point++)
    squares += (point->value - mean) * (point->value - mean) * point->count;
  values->min = values->points->value;
  values->max = end[-1].value;
  values->mean = (uint64_t)llroundl(mean);
  values->std = (uint64_t)llroundl(sqrtl(squares / (values->count - 1)));
  values->unknown &= ~(FIGURE_BIT(FIGURE_MIN) | FIGURE_BIT(FIGURE_MAX) | FIGURE_BIT(FIGURE_STD));
}

/* With one call, the sum tells everything. */
static void describe_only_call(struct distribution *values) {
  FOR_EACH_FIGURE (id)
    if (figures[id].kind == KIND_STATISTIC && id != FIGURE_STD)
      *statistic_in(values, id) = values->sum;
  values->std = 0;
  values->points = allocate(1, sizeof *values->points);
  values->points[0] = (struct point){values->sum, 1};
  values->point_count = 1;
  values->has_percentiles = true;
}

static bool is_clearly_above(uint64_t value, uint64_t other) {
  return value > other + other / CLOCK_ERROR_DIVISOR + 1;
}

static void forget(struct distribution *values, uint64_t unknown) {
  values->unknown = unknown;
  FOR_EACH_FIGURE (id)
    if (unknown & FIGURE_BIT(id)) *statistic_in(values, id) = 0;
}

void subtract_distribution(struct distribution *later, struct distribution *earlier,
                           const struct unfinished *unfinished, uint64_t longest) {
  if (!earlier->count) return;
  bool is_exact = later->count <= EXACT_CALLS;
  later->count += unfinished->running;
  subtract(&later->count, earlier->count);
  subtract(&later->sum, earlier->sum);
  later->first_at_ns = earlier->last_at_ns;
  if (!later->count) *later = (struct distribution){0};
  if (later->count == 1) describe_only_call(later);
  if (later->count <= 1) return;

  later->mean = divide_rounding(later->sum, later->count);
  finish_histogram(later, subtract_histogram(later, earlier, unfinished),
                   unfinished->running ? longest : UINT64_MAX);
  uint64_t unknown = FROM_ALL_CALLS;
  /* A new record, or the last call, is of the interval, if no call reaches across its start. */
  bool is_clean_cut = !unfinished->running && !unfinished->suspended;
  if (is_clean_cut) unknown &= ~FIGURE_BIT(FIGURE_LAST);
  if (is_clean_cut && is_clearly_above(earlier->min, later->min))
    unknown &= ~FIGURE_BIT(FIGURE_MIN);
  if (is_clean_cut && is_clearly_above(later->max, earlier->max))
    unknown &= ~FIGURE_BIT(FIGURE_MAX);
  forget(later, unknown);
  if (is_clean_cut && is_exact && later->has_percentiles) take_from_exact_points(later);
}

/* The peak of a call that reaches across the start may have come before it. */
void subtract_peaks(struct distribution *later, struct distribution *earlier, uint64_t calls,
                    const struct unfinished *unfinished) {
  if (!later->count) return;
  if (!unfinished->running && later->count == earlier->count + calls) {
    subtract_distribution(later, earlier, unfinished, UINT64_MAX);
    return;
  }
  *later = (struct distribution){.count = calls};
  forget(later, FROM_ALL_CALLS | FIGURE_BIT(FIGURE_MEAN) | FIGURE_BIT(FIGURE_SUM));
}
