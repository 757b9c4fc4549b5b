/* PROF_TIMING=adaptive: how many calls of a label may go untimed between two that are timed. One
 * thread at a time.
 *
 * A timed call stands for about one quantum of time, as a sample of a sampling profiler does. The
 * relative error of a total is then at most the root of quantum / total, however the calls vary. */
#ifndef PROF_ADAPTIVE_RATE_H
#define PROF_ADAPTIVE_RATE_H

#include "base/compiler.h"

/* Starts as {0}. Times are in ticks. */
struct pace {
  uint64_t timed_calls;
  uint64_t weight, whole_sum, sum, sum_of_squares; /* of recent calls */
  uint64_t time_since_outlier;
  uint64_t decided_at, calls_then; /* for pace_observe_step */
  uint64_t longest_typical;        /* no more of one call stands for others */
  uint32_t gap;                    /* the mean number to skip; 0 while all are timed */
};

/* `rest` is the duration without that of long calls inside. */
void pace_observe(struct pace *pace, uint64_t duration, uint64_t rest, uint64_t all_calls,
                  uint64_t now);

/* For a function's calls of itself. Their durations vary widely and add to no total, so all that
 * counts is how quickly they follow each other. */
void pace_observe_step(struct pace *pace, uint64_t duration, uint64_t all_calls, uint64_t now);

/* Random, so that no period in the program's work can keep in step with it. */
static inline uint32_t pace_random_gap(uint64_t mean, uint64_t *random_state) {
  *random_state = scramble(*random_state) + 1;
  return (uint32_t)((*random_state >> 32) * (2 * mean + 1) >> 32);
}

#endif
