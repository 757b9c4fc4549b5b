/* A series of values in bounded memory: the first few as they are, and then a histogram whose
 * buckets are 1/64 of an octave wide. It belongs to one thread at a time. */
#ifndef PROF_RECORD_SERIES_H
#define PROF_RECORD_SERIES_H

#include "base/clock.h"
#include "base/memory.h"
#include "profile/profile.h"

enum {
  SERIES_EXACT_VALUES = 64,
  OCTAVE_BITS = 6,
  OCTAVE_BUCKETS = 1 << OCTAVE_BITS,
  OCTAVE_COUNT = 64, /* the first is number OCTAVE_BITS */
};

struct series {
  /* The buckets of each octave (a power of two), made on first use. While the values are still kept
   * exactly, this is a table of NULLs, so the fast path needs no separate test. */
  uint64_t *const *octaves;
  uint64_t sum, min, max;
  uint128 sum_of_squares;
  uint64_t last, last_at; /* the latest value, and its tick */

  uint64_t first, first_at;
  struct series_store *store; /* NULL while there is at most one value */
  uint64_t only_value;
  uint32_t exact_count;
  uint64_t unstored_count; /* values that are in the sums alone, because memory ran out */
};

void series_start(struct series *series);

/* Empties the series, and keeps its memory for reuse. */
void series_clear(struct series *series);

/* An octave's number is the position of its values' top bit. The first octave also holds all
 * smaller values, each in a bucket of its own. */
ALWAYS_INLINE uint64_t series_octave_of(uint64_t value) {
  return 63 - (uint64_t)__builtin_clzll(value | OCTAVE_BUCKETS);
}

/* The index includes the value's top bit, which saves a mask. So in every octave but the first, the
 * buckets are numbered from OCTAVE_BUCKETS. */
ALWAYS_INLINE uint64_t series_bucket_of(uint64_t value, uint64_t octave) {
  return value >> (octave - OCTAVE_BITS);
}

/* For the fast path: the value's bucket, or NULL if the value is a new minimum or maximum or its
 * octave is not yet made. The caller counts it there, and calls series_add_to_sums. */
ALWAYS_INLINE uint64_t *series_usual_bucket(const struct series *series, uint64_t value) {
  if (UNLIKELY(value < series->min || value > series->max)) return NULL;
  uint64_t octave = series_octave_of(value);
  uint64_t *buckets = series->octaves[octave];
  return LIKELY(buckets) ? &buckets[series_bucket_of(value, octave)] : NULL;
}

ALWAYS_INLINE void series_add_to_sums(struct series *series, uint64_t value, uint64_t now) {
  series->sum += value;
  series->sum_of_squares += (uint128)value * value;
  series->last = value;
  series->last_at = now;
}

/* Adds a value `count` times. `now` need not be later than that of the values before. */
void series_add(struct series *series, uint64_t value, uint64_t count, uint64_t now,
                struct arena *arena);

void series_merge(struct series *into, const struct series *from, struct arena *arena);

static inline bool series_is_empty(const struct series *series) {
  return series->min > series->max;
}
uint64_t series_count(const struct series *series);

/* Fills in `result`. `scale` converts the values, and `clock` the ticks at which they came. False
 * if memory ran out. */
bool series_describe(const struct series *series, struct clock_rate scale, struct clock_rate clock,
                     struct distribution *result, struct scratch *scratch);

#endif
