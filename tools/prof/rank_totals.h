/* A range's figures on each rank, as the files of a merge bring them. */
#ifndef PROF_TOOL_RANK_TOTALS_H
#define PROF_TOOL_RANK_TOTALS_H

#include "profile/profile.h"

/* A merge keeps the ranks' own rows only up to this many, so that a large job's file stays small.
 */
enum { MOST_RANK_ROWS = 100000 };

/* Starts as {0}. */
struct rank_totals {
  struct rank_total *totals;
  size_t count;
  struct across_ranks of_earlier_merges;
};

/* A rank may come more than once, with a child process or another cycle. `row_count` counts the
 * rows of all the merge's ranges. */
void rank_totals_add(struct rank_totals *totals, const struct profile *profile,
                     const struct profile_range *range, size_t *row_count);
struct across_ranks rank_totals_result(struct rank_totals *totals);

#endif
