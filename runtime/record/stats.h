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

/* Zeroes the totals, and keeps their memory for reuse. */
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
  struct label_stats *next;  /* of the same thread */
  struct node *nearest_node; /* see folding.c */
  /* Markers that began while recording was off, outside any recorded one of this label. Each will
   * absorb one end. */
  uint64_t unrecorded_markers;
  uint64_t excess_markers; /* open, and counted under (other) */
  /* `original` is where stack_relabel moved this label's ranges from, or NULL. The other two link
   * the list of the labels that an original's ranges were moved to. */
  struct label_stats *original, *first_relabelled, *next_relabelled;
  SLOTS;
};

#endif
