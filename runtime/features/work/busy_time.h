/* The union of the intervals in which devices were busy, which arrive in any order. Only the latest
 * are remembered, so memory is bounded. One thread at a time. */
#ifndef PROF_WORK_BUSY_TIME_H
#define PROF_WORK_BUSY_TIME_H

#include "base/compiler.h"

struct interval {
  uint64_t start, end;
};

enum { BUSY_MOST_INTERVALS = 16384 };

struct busy_time;

/* Returns how much of the interval no remembered one covers. `*list` starts NULL. */
uint64_t busy_time_add(struct busy_time **list, uint32_t device, struct interval interval);

/* How much of the interval the remembered ones cover. */
uint64_t busy_time_within(const struct busy_time *list, uint32_t device, struct interval interval);

/* The end of the time that the next addition will forget, or 0 if it forgets nothing. */
uint64_t busy_time_next_forgotten(const struct busy_time *list, uint32_t device);

#endif
