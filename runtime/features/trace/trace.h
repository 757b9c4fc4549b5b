/* PROF_TRACE: a timeline of the run, or of each of the schedule's cycles. Without the option, all
 * of these do nothing. Safe on any thread. */
#ifndef PROF_TRACE_TRACE_H
#define PROF_TRACE_TRACE_H

#include "profile/profile.h"

/* At the start of the process, and of a forked child. */
void trace_start(void);

/* These three need the cycle's lock. The end takes in the open ranges, as if they ended now. */
void trace_begin(void);
void trace_end(void);
void trace_await_file(void);

bool trace_is_on(void);

/* The step ends now. */
void trace_step(uint64_t step, uint64_t began_at);

void trace_memory(enum memory_kind kind, int64_t level);

/* `name` must last. Times are nanoseconds since the start. */
void trace_device_work(const char *name, uint32_t device, uint32_t stream, uint64_t start_ns,
                       uint64_t end_ns);

#endif
