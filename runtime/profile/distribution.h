/* Statistics from a distribution's points, in integers. */
#ifndef PROF_PROFILE_DISTRIBUTION_H
#define PROF_PROFILE_DISTRIBUTION_H

#include "base/memory.h"
#include "profile/profile.h"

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

#endif
