/* DeviceSpan: for each call of a range, the time from the start of the first work that it launched
 * to the end of the last. The call has usually ended by the time that its work is reported, so each
 * thread remembers its latest calls that launched something. */
#ifndef PROF_GPU_TIME_DEVICE_SPANS_H
#define PROF_GPU_TIME_DEVICE_SPANS_H

#include "features/work/busy_time.h"

/* The calls that were open at one launch. It is safe to use however old it is. */
struct span_origin {
  struct launching_call *innermost; /* NULL outside any range */
  uint64_t launch;                  /* its number on the thread */
};

void device_spans_start(void);

/* On the thread that launches. */
struct span_origin device_spans_origin_here(void);

/* One thread at a time. */
void device_spans_add(struct span_origin origin, struct interval work);

/* The label of the innermost of those calls, or NULL. */
const char *device_spans_label(struct span_origin origin);

#endif
