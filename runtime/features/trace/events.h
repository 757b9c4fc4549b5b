/* What the timeline is made of, and the ring in which each recorder hands it to the writer's
 * thread. Adding needs the recorder's claim. It takes no lock, and waits only if the ring is full.
 */
#ifndef PROF_TRACE_EVENTS_H
#define PROF_TRACE_EVENTS_H

#include "base/system.h"
#include "record/recorder.h"

enum trace_kind {
  TRACE_RANGE,
  TRACE_OVERLAPPING_RANGE, /* needs a track of its own */
  TRACE_STEP,              /* `number` says which */
  TRACE_MEMORY,            /* `number` is the level, and `track` the kind */
  TRACE_DEVICE_WORK,       /* its times are nanoseconds since the start */
  TRACE_THREAD_NAME,
};

/* A thread's track is its id, and those of steps and streams lie above any id. */
enum { TRACK_OF_STEPS = 1 << 29, TRACK_OF_STREAMS = 1 << 30, TRACK_STREAM_BITS = 22 };

struct trace_event {
  union {
    struct {
      uint64_t start, end; /* ticks */
    };
    char thread_name[THREAD_NAME_SIZE];
  };
  union {
    const char *name; /* lasts for good */
    uint64_t number;
  };
  uint32_t track;
  uint32_t kind; /* enum trace_kind */
};

enum { TRACE_RING_EVENTS = 32768, TRACE_RING_SECTION = TRACE_RING_EVENTS / 8 };

struct trace_ring {
  _Atomic uint64_t added;
  uint64_t room_until; /* events may be added up to here without a look at `taken` */
  char rest_of_line[CACHE_LINE - 2 * sizeof(uint64_t)];
  struct trace_event events[TRACE_RING_EVENTS];
  _Atomic uint64_t taken; /* far from `added`, since another thread writes it */
};

/* NULL unless the run is traced. */
struct trace_ring *trace_ring_new(void);

/* False if the writer is stuck. Keeps errno. */
bool trace_ring_make_room(struct trace_ring *ring);

ALWAYS_INLINE void trace_ring_add(struct trace_ring *ring, struct trace_event event) {
  uint64_t added = LOAD_RELAXED(ring->added);
  if (UNLIKELY(added >= ring->room_until) && !trace_ring_make_room(ring)) return;
  ring->events[added % TRACE_RING_EVENTS] = event;
  STORE_RELEASE(ring->added, added + 1);
}

ALWAYS_INLINE struct trace_event trace_event_of_range(const struct recorder *recorder,
                                                      const struct open_range *range,
                                                      uint64_t end) {
  return (struct trace_event){
      .start = range->start,
      .end = end,
      .name = range->stats->label->text,
      .track = (uint32_t)LOAD_RELAXED(recorder->thread->thread_id),
      .kind = range->overlapping_token == range->token ? TRACE_OVERLAPPING_RANGE : TRACE_RANGE};
}

ALWAYS_INLINE void trace_range(struct recorder *recorder, const struct open_range *range,
                               uint64_t end) {
  if (recorder->trace) trace_ring_add(recorder->trace, trace_event_of_range(recorder, range, end));
}

struct trace_event trace_event_of_span(const struct label *label, uint64_t start,
                                       uint64_t duration);

/* With the name that the thread left when it finished. */
struct trace_event trace_event_of_name(const struct recorder *recorder);

#endif
