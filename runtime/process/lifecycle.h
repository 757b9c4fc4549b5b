/* The start of the runtime, and its hooks on fork and exit. */
#ifndef PROF_PROCESS_LIFECYCLE_H
#define PROF_PROCESS_LIFECYCLE_H

#include <stdint.h>

/* Only the first call does anything. The runtime's constructor makes it, unless another module's
 * constructor gets there first, so it never races with a thread that records. */
void lifecycle_start(void);

/* Forgets all that was recorded. Safe on any thread. */
void lifecycle_reset(void);

/* Since the start. */
uint64_t lifecycle_last_reset_ns(void);

#endif
