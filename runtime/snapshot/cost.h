/* Measures what a range costs, by running the real entry points on a private recorder. Safe on any
 * thread and in signal handlers. */
#ifndef PROF_SNAPSHOT_COST_H
#define PROF_SNAPSHOT_COST_H

#include "profile/profile.h"
#include "record/recorder.h"

/* Sets profile->overhead. The costs stay 0 if memory ran out. */
void cost_measure(struct profile *profile, struct scratch *scratch);

/* What an observer's `measure_cost` hook gets. No observer watches the recorder, unless it sets its
 * own bit there. */
struct cost_test {
  struct profile *profile;
  struct recorder *recorder;
  /* There are as many sites as the run has hot tree nodes, since the cost depends on what fits in
   * the cache. */
  struct prof_abi_site *sites;
  size_t site_count;
  uint32_t rounds;
};

/* The cost of one call in picoseconds: all of it, and the part that falls within its own
 * duration. */
struct cost {
  uint64_t whole, inside;
};
struct cost cost_test_run(struct cost_test *test);

#endif
