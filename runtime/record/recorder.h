/* A recorder holds all that one thread records. Its thread claims it for each begin and end, with
 * plain stores. Another thread may touch it only during a pause (control.h). */
#ifndef PROF_RECORD_RECORDER_H
#define PROF_RECORD_RECORDER_H

#include <sys/types.h>

#include "features/devices/devices.h"
#include "record/counter_cells.h"
#include "record/tree.h"

enum range_kind {
  RANGE_CALL,    /* a function or a scope: it dies with its stack frame */
  RANGE_MARKER,  /* outlives the function that began it */
  RANGE_STRETCH, /* a coroutine between a resumption and a suspension: time, but no call */
};

/* A token names one open range for good: its recorder, a serial number, and flags. Only the
 * caller's copy has TOKEN_ENDS_STEP, so that the fast path does not take it. An untimed call has a
 * token of another kind; see sampler.h. */
enum {
  TOKEN_NOSYNC = 1,
  TOKEN_ENDS_STEP = 2,
  TOKEN_UNTIMED = 4,
  TOKEN_SERIAL = 8,
  TOKEN_RECORDER_SHIFT = 48
};
_Static_assert((int)TOKEN_NOSYNC == (int)PROF_ABI_SITE_NOSYNC, "a site's flag is copied as it is");

/* For a range that there was no room to open. */
#define TOKEN_EXCESS (UINT64_MAX - (TOKEN_SERIAL - 1))

struct open_range {
  struct open_range *below, *above; /* on the stack, or in a queue of suspended ranges */
  struct open_range *outer;         /* the next one down with the same label */
  struct node *node;
  struct label_stats *stats;
  uint64_t token;
  uint64_t start;
  /* Where it began. A range with no frame of its own takes that of the range below. */
  uintptr_t frame, call_address;
  uint8_t kind; /* enum range_kind */
  bool is_recursive;
  /* A marker's: begins of its label inside it that were not recorded, and have not ended. */
  uint64_t unrecorded_markers;

  /* For optional features. The fast path neither sets nor clears these, and never runs again once
   * one of those features is on. */
  int64_t start_level[MEMORY_KIND_COUNT], peak[MEMORY_KIND_COUNT];
  uint64_t nvtx_id;
  uint64_t cursor, caller_cursor; /* see sampler.h */
  struct passage *passage;
  uint64_t stands_for; /* so many untimed calls */
  uint64_t long_time_before;
  bool is_untimed; /* a marker; it has no start, and its node is that of the range below */

  /* These hold only while they equal the token, so nothing need clear them. */
  uint64_t overlapping_token; /* the range does not nest with the others of its thread */
  uint64_t path_token, path_version;
  struct label_path *path; /* see paths.h */
  uint64_t counts_token;
  struct call_count *counts; /* the first so many are this call's, and the rest spare */
  uint32_t counts_used;

  /* Only while suspended. */
  uint64_t suspended_at, outer_token, caller_token;
  struct open_range *next_in_bucket;
  bool is_on_thread_stack, is_left_by_exit;
};

struct suspended_queue {
  struct open_range *oldest, *newest;
  size_t count;
};

struct suspended {
  struct open_range **buckets; /* by token */
  size_t bucket_count;
  struct suspended_queue on_thread_stack, on_other_stacks;
  bool is_changing;
};

struct recorder {
  /* The stack position of the call that has claimed it, or 0. */
  _Atomic uintptr_t claim;
  uint64_t fast_mode; /* the fast path serves while the mode word equals this */
  uint64_t next_poll; /* and until this tick */
  /* The innermost range. The entries above it are spare. */
  struct open_range *top;
  uint64_t last_event; /* self time has been charged up to this tick */
  uint64_t next_token;
  uint64_t *owed_bucket, no_bucket; /* see stack_owe_bucket */
  uintptr_t stack_top, stack_size;  /* of the thread's own stack; the size is an estimate */
  size_t open_markers;
  struct trace_ring *trace; /* NULL without PROF_TRACE */
  struct sampler *sampler;  /* NULL unless timing is adaptive */
  uint64_t path_version;    /* changes when a range leaves from under others */
  struct counter_cells cells;
  struct tree tree;

  struct open_range bottom;
  struct suspended suspended;
  struct arena arena;
  uint64_t epoch;       /* what it holds counts only if no reset has come since */
  uint64_t first_token; /* since that reset */
  uint64_t jumped_at;   /* when a longjmp was last seen to leave */
  uint64_t excess_open, excess_start;
  _Atomic int64_t high_water[MEMORY_KIND_COUNT]; /* see peaks.c; any thread raises it */

  uint32_t index;
  /* Serves a signal handler that interrupts this one's claim. */
  struct recorder *_Atomic for_handlers;
  /* The thread's first recorder, which alone uses the fields below. */
  struct recorder *thread;
  _Atomic pid_t thread_id;
  atomic_bool is_stalled;     /* a handler that interrupted a claim is waiting out a pause */
  uintptr_t waiting_position; /* of the call that is waiting for a device, or 0 */
  struct sync_thread sync;
  char name[16];                    /* as the kernel had it when the thread finished */
  _Atomic uint64_t earlier_threads; /* that have used this recorder */
  unsigned exit_rounds;
  void *signal_stack;
};

/* Those of the label that the range began under, whatever tag it has taken since. */
static inline struct label_stats *plain_stats_of(const struct open_range *range) {
  return range->stats->plain ? range->stats->plain : range->stats;
}

ALWAYS_INLINE bool recorder_owns_frame(const struct recorder *recorder, uintptr_t frame) {
  return recorder->stack_top - frame < recorder->stack_size;
}

/* Whether `inner` could be a call made from `outer`. Off the thread's own stack this is a guess:
 * frames are small, and the stacks of fibers are not. */
static inline bool recorder_same_stack(const struct recorder *recorder, uintptr_t outer,
                                       uintptr_t inner) {
  enum { LARGEST_USUAL_FRAME = 12 * 1024 };
  bool both_own = recorder_owns_frame(recorder, outer) && recorder_owns_frame(recorder, inner);
  return outer >= inner && (both_own || outer - inner <= LARGEST_USUAL_FRAME);
}

#endif
