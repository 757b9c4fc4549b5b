/* The start of the runtime, and its hooks on fork and exit. */
#ifndef PROF_PROCESS_LIFECYCLE_H
#define PROF_PROCESS_LIFECYCLE_H

/* Only the first call does anything. The runtime's constructor makes it, unless another module's
 * constructor gets there first, so it never races with a thread that records. */
void lifecycle_start(void);

#endif
