/* Joins distributions one at a time, in memory that does not grow with their number. */
#ifndef PROF_TOOL_POOL_H
#define PROF_TOOL_POOL_H

#include "profile/profile.h"

/* Starts as {0}. */
struct pool {
  struct distribution whole;
  long double mean, squares; /* the second is the sum of squared distances to the first */
  size_t point_capacity;
};

void pool_add(struct pool *pool, const struct distribution *part);
struct distribution pool_result(struct pool *pool);

#endif
