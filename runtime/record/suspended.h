/* Calls that control has left without ending them. A longjmp looks just like a switch to another
 * fiber, so such a call is only set aside. If its end comes, it was on a fiber, and takes its wall
 * time; if not, it ended when it was left. Every function needs the recorder's claim. */
#ifndef PROF_RECORD_SUSPENDED_H
#define PROF_RECORD_SUSPENDED_H

#include "record/recorder.h"

/* Sets aside all but the markers above `base`, as left at the tick `when`. */
void suspend_above(struct recorder *recorder, struct open_range *base, uint64_t when);

/* Likewise the markers, which may yet be ended by the code that follows. */
enum way_of_leaving { LEFT_BY_JUMP, LEFT_BY_EXIT };
void suspend_markers_above(struct recorder *recorder, struct open_range *base, uint64_t when,
                           enum way_of_leaving way);

/* The label's innermost marker of those that were left last, or NULL. */
struct open_range *suspended_find_marker(const struct recorder *recorder,
                                         const struct label_stats *stats);

struct open_range *suspended_find(const struct recorder *recorder, uint64_t token);

/* Puts a call back on the stack as the innermost range, above its suspended callers. */
void suspended_resume(struct recorder *recorder, struct open_range *range, uint64_t now);

/* Ends a range where it is: a marker, or a call whose fiber has moved to another thread. */
void suspended_close(struct recorder *recorder, struct open_range *range, uint64_t now);

/* Adds a call to its totals as one that never ends. */
void suspended_add_to(const struct open_range *range, struct totals *totals);

void suspended_clear(struct recorder *recorder);

/* After a signal handler has jumped out of one of the functions above. */
void suspended_repair(struct recorder *recorder);

#endif
