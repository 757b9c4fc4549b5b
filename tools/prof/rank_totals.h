/* A range's Total on each rank, as the files of a merge bring them. */
#ifndef PROF_TOOL_RANK_TOTALS_H
#define PROF_TOOL_RANK_TOTALS_H

#include "profile/profile.h"

/* Starts as {0}. */
struct rank_totals {
  struct rank_total *totals;
  size_t count;
  struct across_ranks of_earlier_merges;
};

/* A rank may come more than once, with a child process or another cycle. */
void rank_totals_add(struct rank_totals *totals, const struct profile *profile,
                     const struct profile_range *range);
struct across_ranks rank_totals_result(struct rank_totals *totals);

#endif
