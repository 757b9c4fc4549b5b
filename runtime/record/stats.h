/* What one thread knows of one label. Times are in ticks. */
#ifndef PROF_RECORD_STATS_H
#define PROF_RECORD_STATS_H

#include "record/labels.h"
#include "record/series.h"

/* The figures that add up over threads. */
struct totals {
  uint64_t count;
  uint64_t total; /* without recursive calls */
  uint64_t recursive_count;
  struct series time;
  uint64_t abandoned_count, open_count;
  uint64_t first_entry; /* its place in the order in which labels were entered; 0: not yet */
  struct arena *arena;  /* for the series */
};

void totals_start(struct totals *totals, struct arena *arena);

/* Keeps the memory. */
void totals_clear(struct totals *totals);

static inline void totals_add_duration(struct totals *totals, uint64_t duration, uint64_t end) {
  series_add(&totals->time, duration, 1, end, totals->arena);
}

/* Counts a call, and notes when the label was first entered. */
void totals_count(struct totals *totals);

void totals_merge(struct totals *into, const struct totals *from);

struct label_stats {
  struct open_range *innermost; /* of this label, on the thread's stack */
  struct totals totals;
  struct label *label;
  struct label_stats *next; /* of the same thread */
  uint64_t
      unrecorded_markers; /* begun while recording was off, outside any recorded one of the label */
  uint64_t excess_markers; /* open, and counted under (other) */
  /* stack_relabel has moved ranges here from `original`, or from here to another label. */
  struct label_stats *original;
  bool was_relabelled;
  SLOTS;
};

#endif
