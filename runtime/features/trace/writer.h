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

/* One thread at a time adds to a ring. That takes no lock, and waits only if the ring is full. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps two threads apart */
struct trace_ring {
  _Atomic uint64_t added;
  uint64_t room_until; /* events may be added up to here without a look at `taken` */
  uint64_t index_mask;
  _Alignas(
      2 * CACHE_LINE) _Atomic uint64_t taken; /* far from `added`, since another thread writes it */
  struct trace_ring *next;
  _Alignas(CACHE_LINE) struct trace_event events[];
};

/* A ring that belongs to no thread, for use under that same lock. */
struct trace_ring **trace_writer_own_ring(void);

/* False if there is no writer or no memory, or if the writer is stuck. Keeps errno. */
bool trace_ring_make_room(struct trace_ring **ring);

/* `*slot` starts as NULL. Each ring that fills up is replaced by a larger one, up to a limit, so
 * that a quiet thread costs little. */
ALWAYS_INLINE void trace_ring_add(struct trace_ring **slot, struct trace_event event) {
  struct trace_ring *ring = *slot;
  if (UNLIKELY(!ring || LOAD_RELAXED(ring->added) >= ring->room_until)) {
    if (!trace_ring_make_room(slot)) return;
    ring = *slot;
  }
  uint64_t added = LOAD_RELAXED(ring->added);
  ring->events[added & ring->index_mask] = event;
  STORE_RELEASE(ring->added, added + 1);
}

#endif
