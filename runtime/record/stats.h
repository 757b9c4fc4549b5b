/* What one thread knows of one label. Times are in ticks. */
#ifndef PROF_RECORD_STATS_H
#define PROF_RECORD_STATS_H

#include "features/adaptive/rate.h"
#include "record/series.h"

/* The figures that add up over threads. */
struct tally {
  uint64_t count;
  uint64_t total; /* without recursive calls */
  struct series time;
  uint64_t recursive_count, abandoned_count, open_count, untimed_count;
  uint64_t first_entry; /* its place among the first entries of the process; 0: none yet */
  struct series *peaks; /* one for each enum memory_kind; NULL until there is a peak */
  struct arena *arena;
};

void tally_start(struct tally *tally, struct arena *arena);

/* Keeps the memory. */
void tally_clear(struct tally *tally);

static inline void tally_add_duration(struct tally *tally, uint64_t duration, uint64_t end) {
  series_add(&tally->time, duration, end, tally->arena);
}

/* Makes the peaks if need be. NULL if memory ran out. */
struct series *tally_peaks(struct tally *tally);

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
  struct label_stats *plain;   /* of the label without its tag; NULL if it has none */
  bool has_tags, has_skipped, is_kept_exact;
  struct pace paces[3]; /* of outermost calls, of recursive ones, and of those from itself */
};

#endif
