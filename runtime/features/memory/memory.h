/* How far memory rose during each range. The level is that of the whole process. */
#ifndef PROF_MEMORY_MEMORY_H
#define PROF_MEMORY_MEMORY_H

#include "record/recorder.h"

/* An allocation, or with a negative size a release. Safe on any thread. */
void peaks_change_level(enum memory_kind kind, int64_t bytes);

/* Starts tracking before the first allocation. */
void peaks_track(enum memory_kind kind);
bool peaks_are_tracked(enum memory_kind kind);

/* The rest need the recorder's claim, or a pause. */

/* The range has just become the innermost one, for the first time or again. */
void peaks_begin(struct recorder *recorder, struct open_range *range, bool is_new);

/* Brings the range's peak up to date, and passes it down. */
void peaks_settle(struct recorder *recorder, struct open_range *range);

/* Passes every open range's peak down, for a snapshot. */
void peaks_settle_all(struct recorder *recorder);

void peaks_add_to(const struct open_range *range, struct tally *tally, uint64_t end);

#endif
