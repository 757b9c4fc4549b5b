#include "profile/distribution.h"

#include "base/sort.h"
#include "profile/figures.h"

static int by_value(uint32_t a, uint32_t b, const void *context) {
  const struct point *points = context;
  return compare_u64(points[a].value, points[b].value);
}

static bool sort_points(struct distribution *distribution, struct scratch *scratch) {
  size_t count = distribution->point_count, in_order = 1;
  const struct point *points = distribution->points;
  while (in_order < count && points[in_order - 1].value <= points[in_order].value) in_order++;
  if (in_order >= count) return true;

  uint32_t *order = scratch_allocate(scratch, count, sizeof *order);
  struct point *sorted = scratch_allocate(scratch, count, sizeof *sorted);
  if (!order || !sorted) return false;
  for (uint32_t i = 0; i < count; i++) order[i] = i;
  sort_indices(order, count, by_value, points);
  for (size_t i = 0; i < count; i++) sorted[i] = points[order[i]];
  distribution->points = sorted;
  return true;
}

/* The value that would be at `index` if all the values were listed in order. */
static uint64_t value_at(const struct distribution *distribution, uint64_t index) {
  const struct point *point = distribution->points;
  for (; point + 1 < distribution->points + distribution->point_count && index >= point->count;
       point++)
    index -= point->count;
  return point->value;
}

/* Linear interpolation between the two nearest values, as NumPy and R do by default. */
static uint64_t percentile(const struct distribution *distribution, uint64_t count,
                           unsigned percent) {
  uint128 place = (uint128)(count - 1) * percent;
  uint64_t below = value_at(distribution, (uint64_t)(place / 100));
  uint64_t above = value_at(distribution, (uint64_t)(place / 100) + 1);
  return below + divide_rounding((above - below) * (place % 100), 100);
}

bool distribution_finish(struct distribution *distribution, struct scratch *scratch) {
  if (!sort_points(distribution, scratch)) return false;
  struct point *points = distribution->points;
  size_t kept = 0;
  uint64_t count = 0;
  for (size_t i = 0; i < distribution->point_count; i++) {
    count += points[i].count;
    if (kept && points[kept - 1].value == points[i].value)
      points[kept - 1].count += points[i].count;
    else
      points[kept++] = points[i];
  }
  distribution->point_count = kept;
  distribution->has_percentiles = count && count == distribution->count;
  if (!count) return true;
  distribution->median = percentile(distribution, count, 50);
  distribution->p95 = percentile(distribution, count, 95);
  distribution->p99 = percentile(distribution, count, 99);
  return true;
}

static uint64_t square_root(uint128 square) {
  uint64_t root = 0;
  int top = square >> 64 ? 63 : 31;
  for (uint64_t bit = UINT64_C(1) << top; bit; bit >>= 1)
    if ((uint128)(root | bit) * (root | bit) <= square) root |= bit;
  return root;
}

uint64_t distribution_deviation(uint128 spread, uint64_t count) {
  if (count < 2) return 0;
  const unsigned scale = DEVIATION_SCALE * DEVIATION_SCALE;
  return square_root(spread / (count - 1) * scale + spread % (count - 1) * scale / (count - 1));
}

static const struct distribution *part_of(const struct profile_range *range, size_t offset) {
  return (const struct distribution *)((const char *)range + offset);
}

void distribution_add_extremes(struct distribution *all, const struct distribution *part) {
  if (!all->count || part->first_at_ns < all->first_at_ns) {
    all->first = part->first;
    all->first_at_ns = part->first_at_ns;
  }
  if (part->last_at_ns >= all->last_at_ns) {
    all->last = part->last;
    all->last_at_ns = part->last_at_ns;
  }
  all->min = all->count ? min_u64(all->min, part->min) : part->min;
  all->max = max_u64(all->max, part->max);
  all->unknown |= part->unknown;
  all->count += part->count;
  all->sum += part->sum;
}

/* `offset` says which of each range's distributions. */
static bool pool(const struct profile *profile, size_t offset, struct distribution *all,
                 struct scratch *scratch) {
  const struct profile_range *end = profile->ranges + profile->range_count;
  size_t point_count = 0;
  for (const struct profile_range *range = profile->ranges; range < end; range++) {
    if (!range_has_row(range) || !part_of(range, offset)->count) continue;
    distribution_add_extremes(all, part_of(range, offset));
    point_count += part_of(range, offset)->point_count;
  }
  if (!all->count) return true;
  if (!(all->points = scratch_allocate(scratch, point_count, sizeof *all->points))) return false;
  all->mean = divide_rounding(all->sum, all->count);

  uint128 spread = 0;
  for (const struct profile_range *range = profile->ranges; range < end; range++) {
    const struct distribution *part = part_of(range, offset);
    if (!range_has_row(range) || !part->count) continue;
    uint64_t distance = max_u64(part->mean, all->mean) - min_u64(part->mean, all->mean);
    spread += (uint128)part->std * part->std * (part->count - 1) +
              (uint128)distance * distance * part->count;
    for (size_t i = 0; i < part->point_count; i++)
      all->points[all->point_count++] = part->points[i];
  }
  all->std = divide_rounding(distribution_deviation(spread, all->count), DEVIATION_SCALE);
  return distribution_finish(all, scratch);
}

bool distribution_pool(const struct profile *profile, struct profile_range *all,
                       struct scratch *scratch) {
  *all = (struct profile_range){.label = "<ALL>", .is_in_tree = true};
  for (size_t i = 0; i < profile->range_count; i++) {
    const struct profile_range *range = &profile->ranges[i];
    if (!range_has_row(range)) continue;
    FOR_EACH_FIGURE (id)
      if (figures[id].kind == KIND_SUM) *figure_in(all, id) += *figure_in(range, id);
  }
  bool is_whole = pool(profile, offsetof(struct profile_range, time), &all->time, scratch);
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    is_whole &= pool(profile, offsetof(struct profile_range, peak) + kind * sizeof *all->peak,
                     &all->peak[kind], scratch);
  return is_whole;
}
