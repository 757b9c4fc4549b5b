/* PROF_TRACE: a timeline of the run, or of each of the schedule's cycles. These functions let other
 * features add to it, and do nothing without the option. Safe on any thread. */
#ifndef PROF_FEATURES_TRACE_H
#define PROF_FEATURES_TRACE_H

#include "features/trace/device_details.h"
#include "profile/profile.h"

bool trace_is_on(void);

void trace_memory(enum memory_kind kind, int64_t level);

/* A call that this thread made of a library, in ticks. `name` must last. */
void trace_library_call(const char *name, uint64_t start, uint64_t end);

/* One thread at a time. Times are nanoseconds since the start. */
void trace_device_work(const struct device_details *details, uint32_t device, uint32_t stream,
                       uint64_t start_ns, uint64_t end_ns);

/* Marks the whole of the current file as lacking some of a device's work. */
void trace_lacks_device_work(void);

/* A file gets that mark too if this function, which must be safe in signal handlers, returns true
 * as the file is closed. */
void trace_check_device_work_with(bool (*may_be_missing)(void));

#endif
