#include "record/series.h"

#include "profile/distribution.h"
#include "record/slots.h"

struct series_store {
  uint64_t exact[SERIES_EXACT_VALUES];
  uint64_t **octaves; /* kept over a reset */
};

static uint64_t *const no_octaves[OCTAVE_COUNT];

void series_start(struct series *series) {
  *series = (struct series){.octaves = no_octaves, .min = UINT64_MAX};
}

static bool is_exact(const struct series *series) { return series->octaves == no_octaves; }

static unsigned first_bucket(uint64_t octave) { return octave > OCTAVE_BITS ? OCTAVE_BUCKETS : 0; }

void series_clear(struct series *series) {
  for (unsigned octave = 0; !is_exact(series) && octave < OCTAVE_COUNT; octave++)
    for (unsigned bucket = first_bucket(octave);
         series->octaves[octave] && bucket < 2 * OCTAVE_BUCKETS; bucket++)
      series->octaves[octave][bucket] = 0;
  *series = (struct series){.octaves = no_octaves, .min = UINT64_MAX, .store = series->store};
}

static uint64_t exact_value(const struct series *series, uint32_t index) {
  return series->store ? series->store->exact[index] : series->only_value;
}

static bool add_to_bucket(struct series *series, uint64_t value, uint64_t count,
                          struct arena *arena) {
  uint64_t octave = series_octave_of(value);
  uint64_t **buckets = &series->store->octaves[octave];
  if (!*buckets) {
    uint64_t *made =
        record_allocate(arena, (2 * OCTAVE_BUCKETS - first_bucket(octave)) * sizeof *made);
    if (made) *buckets = made - first_bucket(octave);
  }
  if (*buckets) (*buckets)[series_bucket_of(value, octave)] += count;
  return *buckets;
}

static bool become_histogram(struct series *series, struct arena *arena) {
  struct series_store *store = series->store;
  if (!store->octaves) store->octaves = record_allocate(arena, sizeof no_octaves);
  if (!store->octaves) return false;
  series->octaves = store->octaves;
  SIGNAL_FENCE();
  for (uint32_t i = 0; i < series->exact_count; i++)
    series->unstored_count += !add_to_bucket(series, store->exact[i], 1, arena);
  return true;
}

static bool try_to_store(struct series *series, uint64_t value, uint64_t count,
                         struct arena *arena) {
  if (!series->store) {
    if (series->exact_count + count == 1) {
      series->only_value = value;
      series->exact_count = 1;
      return true;
    }
    struct series_store *store = record_allocate(arena, sizeof *store);
    if (!store) return false;
    store->exact[0] = series->only_value;
    SIGNAL_FENCE();
    series->store = store;
  }
  if (is_exact(series) && series->exact_count + count <= SERIES_EXACT_VALUES) {
    while (count--) series->store->exact[series->exact_count++] = value;
    return true;
  }
  return (!is_exact(series) || become_histogram(series, arena)) &&
         add_to_bucket(series, value, count, arena);
}

static void store_value(struct series *series, uint64_t value, uint64_t count,
                        struct arena *arena) {
  if (!try_to_store(series, value, count, arena)) series->unstored_count += count;
}

/* The value that stands for a bucket. Each of its true values is within 1/128 of it. */
static uint64_t middle_of(unsigned octave, unsigned bucket) {
  unsigned shift = octave > OCTAVE_BITS ? octave - OCTAVE_BITS : 0;
  return ((uint64_t)bucket << shift) + (UINT64_C(1) << shift) / 2;
}

/* Returns the number of points. `visit` may be NULL. */
static size_t visit_points(const struct series *series,
                           void (*visit)(struct point point, void *context), void *context) {
  size_t points = 0;
  for (; is_exact(series) && points < series->exact_count; points++)
    if (visit) visit((struct point){exact_value(series, (uint32_t)points), 1}, context);
  for (unsigned octave = 0; !is_exact(series) && octave < OCTAVE_COUNT; octave++) {
    const uint64_t *buckets = series->octaves[octave];
    for (unsigned bucket = first_bucket(octave); buckets && bucket < 2 * OCTAVE_BUCKETS; bucket++) {
      if (!buckets[bucket]) continue;
      if (visit) visit((struct point){middle_of(octave, bucket), buckets[bucket]}, context);
      points++;
    }
  }
  return points;
}

struct destination {
  struct series *series;
  struct arena *arena;
};

static void store_point(struct point point, void *context) {
  const struct destination *into = context;
  store_value(into->series, point.value, point.count, into->arena);
}

static void merge_sums(struct series *into, const struct series *from) {
  bool was_empty = series_is_empty(into);
  if (was_empty || from->first_at < into->first_at) {
    into->first = from->first;
    into->first_at = from->first_at;
  }
  if (was_empty || from->last_at >= into->last_at) {
    into->last = from->last;
    into->last_at = from->last_at;
  }
  into->sum += from->sum;
  into->sum_of_squares += from->sum_of_squares;
  into->min = min_u64(into->min, from->min);
  into->max = max_u64(into->max, from->max);
  into->unstored_count += from->unstored_count;
}

void series_merge(struct series *into, const struct series *from, struct arena *arena) {
  if (series_is_empty(from)) return;
  merge_sums(into, from);
  visit_points(from, store_point, &(struct destination){into, arena});
}

void series_add(struct series *series, uint64_t value, uint64_t count, uint64_t now,
                struct arena *arena) {
  merge_sums(series, &(struct series){.sum = value * count,
                                      .sum_of_squares = (uint128)value * value * count,
                                      .min = value,
                                      .max = value,
                                      .first = value,
                                      .first_at = now,
                                      .last = value,
                                      .last_at = now});
  store_value(series, value, count, arena);
}

static void add_count(struct point point, void *count) { *(uint64_t *)count += point.count; }

uint64_t series_count(const struct series *series) {
  uint64_t count = series->unstored_count;
  visit_points(series, add_count, &count);
  return count;
}

struct description {
  struct distribution *result;
  struct clock_rate scale;
};

static void add_point(struct point point, void *context) {
  const struct description *description = context;
  struct distribution *result = description->result;
  uint64_t value = clock_to_ns(description->scale, point.value);
  result->points[result->point_count++] =
      (struct point){min_u64(max_u64(value, result->min), result->max), point.count};
}

bool series_describe(const struct series *series, struct clock_rate scale, struct clock_rate clock,
                     struct distribution *result, struct scratch *scratch) {
  uint64_t count = series_count(series);
  if (!count) return true;
  uint128 spread = series->sum_of_squares - (uint128)series->sum * series->sum / count;
  /* A signal can interrupt an end between the sums and the count, which may make this negative. */
  if (spread > series->sum_of_squares) spread = 0;
  *result = (struct distribution){
      .count = count,
      .sum = clock_to_ns(scale, series->sum),
      .mean = clock_mean_ns(scale, series->sum, count),
      .min = clock_to_ns(scale, series->min),
      .max = clock_to_ns(scale, series->max),
      .std = clock_mean_ns(scale, distribution_deviation(spread, count), DEVIATION_SCALE),
      .first = clock_to_ns(scale, series->first),
      .last = clock_to_ns(scale, series->last),
      .first_at_ns = clock_ns_since_start(clock, series->first_at),
      .last_at_ns = clock_ns_since_start(clock, series->last_at),
      .points = scratch_allocate(scratch, visit_points(series, NULL, NULL), sizeof(struct point))};
  if (!result->points) return false;
  visit_points(series, add_point, &(struct description){result, scale});
  return distribution_finish(result, scratch);
}
