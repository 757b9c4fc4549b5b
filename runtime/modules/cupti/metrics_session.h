/* A session of CUPTI's range profiler, with one user range that the program replays. There is one
 * at a time, on one thread, and its context is current during every call. A function that returns
 * false has filled `failure`. */
#ifndef PROF_CUPTI_METRICS_SESSION_H
#define PROF_CUPTI_METRICS_SESSION_H

#include <cuda.h>

#include "features/hardware_metrics/module.h"

bool metrics_session_open(CUcontext context, CUdevice device, char **names, size_t count,
                          struct hw_failure *failure);
bool metrics_session_begin_pass(struct hw_failure *failure);
bool metrics_session_end_pass(bool *is_last, struct hw_failure *failure);
bool metrics_session_read(double *values, struct hw_failure *failure);

/* Undoes as much as has been done, so it may follow a failure. */
void metrics_session_close(void);

/* Instead of closing, when the context is gone: CUPTI must not be handed objects that refer to it.
 */
void metrics_session_abandon(void);

#endif
