/* The time that threads spend inside CUDA's calls. Both functions run on the thread that calls. */
#ifndef PROF_GPU_TIME_CUDA_CALLS_H
#define PROF_GPU_TIME_CUDA_CALLS_H

#include "profile/profile.h"

/* The figures take nanoseconds at once, and the trace takes ticks, as its ranges do. */
struct call_start {
  uint64_t ns, tick;
};

struct call_start cuda_call_begins(void);

/* `name` must last. */
void cuda_call_ended(struct call_start start, enum work_kind kind, const char *name);

#endif
