/* What one thread knows of one label. Times are in ticks. */
#ifndef PROF_RECORD_STATS_H
#define PROF_RECORD_STATS_H

#include "report/profile.h"

/* The figures that add up over threads. */
struct tally {
  uint64_t count;
  uint64_t total; /* without recursive calls */
  uint64_t sum, min, max;
  uint64_t recursive_count, abandoned_count, open_count;
  uint64_t peak[MEMORY_KIND_COUNT];
  uint64_t first_entry; /* its place among the first entries of the process; 0: none yet */
};

#define TALLY_EMPTY ((struct tally){.min = UINT64_MAX})

ALWAYS_INLINE void tally_add_duration(struct tally *tally, uint64_t duration) {
  tally->sum += duration;
  if (UNLIKELY(duration < tally->min)) tally->min = duration;
  if (UNLIKELY(duration > tally->max)) tally->max = duration;
}

static inline bool tally_has_duration(const struct tally *tally) {
  return tally->min != UINT64_MAX;
}

/* Counts a call, and notes when the label was first entered. */
void tally_count(struct tally *tally);

void tally_merge(struct tally *into, const struct tally *from);

struct label_stats {
  struct open_range *innermost; /* of this label, on the thread's stack */
  struct tally tally;
  struct label *label;
  struct label_stats *next;    /* of the same thread */
  uint64_t unrecorded_markers; /* open below any recorded one; their ends change nothing */
  uint64_t excess_markers;     /* open, and counted under (other) */
};

#endif
