/* The thread that writes the trace, and the ring buffers in which events reach it. That thread
 * alone touches the files. Safe on any thread and in signal handlers. */
#ifndef PROF_FEATURES_TRACE_WRITER_H
#define PROF_FEATURES_TRACE_WRITER_H

#include "base/memory.h"
#include "config/file_names.h"
#include "features/trace/events.h"

/* At the start of the process, and of a forked child. */
void trace_writer_start(void);
bool trace_writer_exists(void);

/* These need the lock of process/cycle.h, which the cycle hooks run under. A file holds the events
 * between the ticks `since` and `until`. */
void trace_writer_open(struct file_name name, uint64_t since);
void trace_writer_close(uint64_t until);
void trace_writer_await(void);

enum { TRACE_RING_EVENTS = 32768, TRACE_RING_SECTION = TRACE_RING_EVENTS / 8 };

/* One thread at a time adds to a ring. That takes no lock, and waits only if the ring is full. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps two threads apart */
struct trace_ring {
  _Atomic uint64_t added;
  uint64_t room_until; /* events may be added up to here without a look at `taken` */
  _Alignas(CACHE_LINE) struct trace_event events[TRACE_RING_EVENTS];
  _Atomic uint64_t taken; /* far from `added`, since another thread writes it */
  struct trace_ring *next;
};

/* NULL if there is no writer, or no memory. Keeps errno. */
struct trace_ring *trace_ring_new(void);

/* A ring that belongs to no thread, for use under that same lock. */
struct trace_ring *trace_writer_own_ring(void);

/* False if the writer is stuck. Keeps errno. */
bool trace_ring_make_room(struct trace_ring *ring);

ALWAYS_INLINE void trace_ring_add(struct trace_ring *ring, struct trace_event event) {
  uint64_t added = LOAD_RELAXED(ring->added);
  if (UNLIKELY(added >= ring->room_until) && !trace_ring_make_room(ring)) return;
  ring->events[added % TRACE_RING_EVENTS] = event;
  STORE_RELEASE(ring->added, added + 1);
}

#endif
