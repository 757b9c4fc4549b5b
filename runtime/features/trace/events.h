/* The events that a timeline is made of. */
#ifndef PROF_TRACE_EVENTS_H
#define PROF_TRACE_EVENTS_H

#include "base/system.h"

enum trace_kind {
  TRACE_RANGE,
  TRACE_OVERLAPPING_RANGE, /* needs a track of its own */
  TRACE_STEP,              /* `number` says which */
  TRACE_MEMORY,            /* `number` is the level, and `track` the kind */
  TRACE_DEVICE_WORK,       /* its times are nanoseconds since the start */
  TRACE_DETAILED_WORK,     /* likewise, with `details` for a name */
  TRACE_THREAD_NAME,
};

/* A thread's track is its id, and the others lie above any id. */
enum {
  TRACK_OF_STEPS = 1 << 29,
  TRACK_OF_DEVICE_WARNING,
  TRACK_OF_STREAMS = 1 << 30,
  TRACK_STREAM_BITS = 22
};

/* The most that a browser reads as one string. */
enum { MAX_TRACE_BYTES = 500000000 };

struct trace_event {
  union {
    struct {
      uint64_t start, end; /* ticks */
    };
    char thread_name[THREAD_NAME_SIZE];
  };
  union {
    const char *name; /* lasts for good */
    const struct device_details *details;
    uint64_t number;
  };
  uint32_t track;
  uint32_t kind; /* enum trace_kind */
};

static inline bool trace_is_on_device(const struct trace_event *event) {
  return event->kind == TRACE_DEVICE_WORK || event->kind == TRACE_DETAILED_WORK;
}

#endif
