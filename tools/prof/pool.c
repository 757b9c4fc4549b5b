#include "pool.h"

#include <math.h>
#include <stdlib.h>

#include "cli.h"
#include "profile/distribution.h"
#include "profile/figures.h"

/* A histogram is within 1/128 already, and this adds 1/512, so percentiles stay within 1%. */
enum { KEPT_BITS = 9, EXACT_CALLS = 64, FEWEST_POINTS = 2 * EXACT_CALLS };

static uint64_t rounded(uint64_t value) {
  int dropped = 64 - KEPT_BITS - __builtin_clzll(value | 1);
  return dropped > 0 ? (value >> dropped << dropped) + (UINT64_C(1) << (dropped - 1)) : value;
}

static void join_near_points(struct distribution *whole) {
  uint64_t max = statistic_is_known(whole, FIGURE_MAX) ? whole->max : INT64_MAX;
  for (size_t i = 0; whole->count > EXACT_CALLS && i < whole->point_count; i++)
    whole->points[i].value = min_u64(max_u64(rounded(whole->points[i].value), whole->min), max);
  struct point *own = whole->points;
  struct scratch scratch = {0};
  require_memory(distribution_finish(whole, &scratch));
  for (size_t i = 0; i < whole->point_count; i++) own[i] = whole->points[i];
  whole->points = own;
  scratch_free(&scratch);
}

static void make_room(struct pool *pool, size_t points) {
  struct distribution *whole = &pool->whole;
  if (whole->point_count + points <= pool->point_capacity) return;
  join_near_points(whole);
  pool->point_capacity = max_u64(2 * (whole->point_count + points), FEWEST_POINTS);
  whole->points = reallocarray(whole->points, pool->point_capacity, sizeof *whole->points);
  require_memory(whole->points);
}

void pool_add(struct pool *pool, const struct distribution *part) {
  struct distribution *whole = &pool->whole;
  if (!part->count) return;
  make_room(pool, part->point_count);
  for (size_t i = 0; i < part->point_count; i++)
    whole->points[whole->point_count++] = part->points[i];

  long double before = whole->count, added = part->count, deviation = part->std;
  long double distance = part->sum / added - pool->mean;
  pool->mean += distance * added / (before + added);
  pool->squares +=
      deviation * deviation * (added - 1) + distance * distance * before * added / (before + added);
  distribution_add_extremes(whole, part);
}

struct distribution pool_result(struct pool *pool) {
  struct distribution *whole = &pool->whole;
  join_near_points(whole);
  whole->mean = (uint64_t)llroundl(pool->mean);
  if (whole->count > 1) whole->std = (uint64_t)llroundl(sqrtl(pool->squares / (whole->count - 1)));
  return *whole;
}
