/* Calls that the thread has left without ending them. A longjmp looks just like a switch to another
 * fiber, so such a call is only suspended: it leaves the stack, but is kept. If its end comes
 * later, it was on a fiber, and lasted until that end. If not, it lasted until it was left. Every
 * function needs the recorder's claim. */
#ifndef PROF_RECORD_SUSPENDED_H
#define PROF_RECORD_SUSPENDED_H

#include "record/recorder.h"

/* Suspends the ranges above `base` as left at the tick `when`, except the markers. */
void suspend_above(struct recorder *recorder, struct open_range *base, uint64_t when);

/* Suspends the markers above `base`. Code that runs after the jump may still end them. */
enum way_of_leaving { LEFT_BY_JUMP, LEFT_BY_EXIT };
void suspend_markers_above(struct recorder *recorder, struct open_range *base, uint64_t when,
                           enum way_of_leaving way);

/* The label's most recently suspended marker, and the innermost if there were several. May be
 * NULL. */
struct open_range *suspended_find_marker(const struct recorder *recorder,
                                         const struct label_stats *stats);

struct open_range *suspended_find(const struct recorder *recorder, uint64_t token);

/* Puts a call back on the stack as the innermost range, above its suspended callers. */
void suspended_resume(struct recorder *recorder, struct open_range *range, uint64_t now);

/* Ends a suspended range without putting it back on the stack: a marker, or a call whose fiber has
 * moved to another thread. */
void suspended_close(struct recorder *recorder, struct open_range *range, uint64_t now);

/* Adds a suspended range to `totals`, as if it ended when it was left. */
void suspended_add_to(const struct open_range *range, struct totals *totals);

void suspended_clear(struct recorder *recorder);

/* Rebuilds the table after a signal handler has jumped out of one of the functions above. */
void suspended_repair(struct recorder *recorder);

#endif
