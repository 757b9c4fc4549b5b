/* Decides how many calls may go untimed between two that are timed. One thread at a time.
 *
 * Each timed call stands for about one fixed period of time, the quantum, as a sample does in a
 * sampling profiler. The relative error of a total is then at most sqrt(quantum / total), however
 * the calls vary. */
#ifndef PROF_FEATURES_ADAPTIVE_RATE_H
#define PROF_FEATURES_ADAPTIVE_RATE_H

#include "base/compiler.h"

/* Starts as {0}. Times are in ticks. */
struct rate {
  uint64_t timed_calls;
  uint64_t weight, sum, sum_of_squares; /* the count and the sums of recent timed calls */
  uint64_t time_since_outlier;
  uint32_t longest_typical; /* a longer call is an outlier, and stands for no more than this */
  uint32_t gap;             /* the mean number to skip; 0 while all are timed */
};

/* Takes in a timed call. Returns how many to skip next. */
uint32_t rate_observe(struct rate *rate, uint64_t duration, uint64_t all_calls, uint64_t now);

#endif
