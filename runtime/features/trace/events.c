#include "features/trace/events.h"

#include <errno.h>
#include <string.h>

#include "base/standard_error.h"
#include "config/run.h"
#include "features/trace/writer.h"

struct trace_ring *trace_ring_new(void) {
  static atomic_bool warned;
  if (!trace_writer_exists()) return NULL;
  struct trace_ring *ring = system_map(sizeof *ring);
  if (!ring && first_time(&warned))
    warn("out of memory, so some threads are not in the trace; raise the process's memory limit");
  return ring;
}

static bool has_room(const void *context) {
  const struct trace_ring *ring = context;
  return LOAD_RELAXED(ring->added) - LOAD_ACQUIRE(ring->taken) <=
         TRACE_RING_EVENTS - TRACE_RING_SECTION;
}

bool trace_ring_make_room(struct trace_ring *ring) {
  int saved_errno = errno;
  bool is_made = trace_writer_wait_until(has_room, ring);
  if (is_made) ring->room_until = LOAD_RELAXED(ring->added) + TRACE_RING_SECTION;
  errno = saved_errno;
  return is_made;
}

struct trace_event trace_event_of_span(const struct label *label, uint64_t start,
                                       uint64_t duration) {
  return (struct trace_event){.start = start,
                              .end = start + duration,
                              .name = label->text,
                              .track = (uint32_t)this_run.pid,
                              .kind = TRACE_OVERLAPPING_RANGE};
}

struct trace_event trace_event_of_name(const struct recorder *recorder) {
  struct trace_event event = {.track = (uint32_t)LOAD_RELAXED(recorder->thread->thread_id),
                              .kind = TRACE_THREAD_NAME};
  memcpy(event.thread_name, recorder->thread->name, sizeof event.thread_name);
  return event;
}
