/* Counters. counters.c also holds prof_count. Their names belong to the process, and are safe to
 * use on any thread. */
#ifndef PROF_RECORD_COUNTERS_H
#define PROF_RECORD_COUNTERS_H

#include "record/recorder.h"

/* They are numbered from 0, in order of first use. */
uint32_t counters_count(void);
const char *counter_name(uint32_t counter);

/* Needs the claim. The innermost range has left that place, and takes this call's counts with it.
 */
void counters_follow_range(struct recorder *recorder, const struct label_path *old_path,
                           const struct node *old_node);

#endif
