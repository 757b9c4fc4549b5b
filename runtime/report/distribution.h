/* Statistics from a distribution's points, in integers. */
#ifndef PROF_REPORT_DISTRIBUTION_H
#define PROF_REPORT_DISTRIBUTION_H

#include "base/memory.h"
#include "report/profile.h"

/* Puts the points in order, joins equal ones, and sets the percentiles. False if memory ran out. */
bool distribution_finish(struct distribution *distribution, struct scratch *scratch);

/* The sample deviation times DEVIATION_SCALE, from the sum of squared distances to the mean. */
enum { DEVIATION_SCALE = 16 };
uint64_t distribution_deviation(uint128 spread, uint64_t count);

/* Adds the count and the sum, and takes the first, last, least and greatest of the two. */
void distribution_add_extremes(struct distribution *all, const struct distribution *part);

/* One row for every call of all the profile's ranges, labelled <ALL>. False if memory ran out. */
bool distribution_pool(const struct profile *profile, struct profile_range *all,
                       struct scratch *scratch);

/* The figures of a distribution, as files name them. */
struct statistic {
  const char *name;
  size_t offset;
  bool is_percentile;
};
enum { STATISTIC_COUNT = 10 };
extern const struct statistic statistics[STATISTIC_COUNT];

static inline uint64_t statistic_of(const struct distribution *distribution, size_t offset) {
  return *(const uint64_t *)((const char *)distribution + offset);
}

static inline bool statistic_is_known(const struct distribution *distribution,
                                      const struct statistic *statistic) {
  return distribution->count && (distribution->has_percentiles || !statistic->is_percentile);
}

#endif
