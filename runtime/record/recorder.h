/* A recorder holds all that one thread records. Its thread claims it for each begin and end
 * (claim.h). Another thread may touch it only during a pause (control.h). The table of recorders is
 * lock-free. */
#ifndef PROF_RECORD_RECORDER_H
#define PROF_RECORD_RECORDER_H

#include "base/system.h"
#include "record/open_range.h"
#include "record/tree.h"

struct suspended_queue {
  struct open_range *oldest, *newest;
  size_t count;
};

/* See suspended.h. */
struct suspended {
  struct open_range **buckets; /* a hash table, by token */
  size_t bucket_count;
  struct suspended_queue on_thread_stack, on_other_stacks;
  bool is_changing;
};

/* Two deadlines that lie before any tick, and so send the next begin or end to the slow path.
 * DEADLINE_INTERRUPTED also means that a pause or a reset may be on, so the recorder must not be
 * used until claim_acquire has dealt with that. */
enum { DEADLINE_INTERRUPTED, DEADLINE_PASSED };

struct recorder {
  _Atomic uintptr_t claim;   /* the stack position of the call that has claimed it, or 0 */
  _Atomic uint64_t deadline; /* the fast path serves until this tick */
  struct open_range *top;    /* the innermost range; the entries above it are spare */
  uint64_t next_token;
  uint64_t *pending_bucket, no_bucket; /* see fast_path_raise */
  uintptr_t stack_top, stack_size;     /* of the thread's own stack */
  size_t open_markers;
  uint64_t observers; /* a bit for each observer that watches its ranges */
  uint32_t index;
  /* Changes when a range joins or leaves the stack out of order, so that features can tell that
   * what they cached about the stack is stale. It is never 0. */
  uint64_t stack_version;
  struct tree tree;

  struct open_range *bottom; /* a sentinel under the outermost range; see stack_move_to */
  struct suspended suspended;
  struct arena arena;
  uint64_t epoch;          /* what it holds counts only if this is still control_epoch() */
  uint64_t first_token;    /* of that epoch */
  uint64_t jumped_at;      /* when a longjmp left, if no range has begun or ended since; else 0 */
  uint64_t unlinked_at;    /* when stack_unlink last took a range off the stack */
  bool has_unseen_markers; /* some label may have unrecorded_markers or excess_markers */
  uint64_t excess_open, excess_start; /* see stack_begin_excess */

  /* The spare recorder for a signal handler that finds this one claimed. */
  struct recorder *_Atomic for_handlers;
  /* The thread's main recorder: this one, unless it is a spare. Spares do not use the fields
   * below. */
  struct recorder *thread;
  _Atomic pid_t thread_id;
  atomic_bool is_stalled;  /* a handler has interrupted a claim, and is waiting */
  uintptr_t hook_position; /* the stack position of the call that is running before_clock, or 0 */
  char name[THREAD_NAME_SIZE];      /* as the kernel had it when the thread finished */
  _Atomic uint64_t earlier_threads; /* how many finished threads had this recorder */
  unsigned exit_rounds;
  SLOTS;
};

/* Stands for no recorder. It always looks claimed, so the fast path needs no test for NULL. */
extern HIDDEN struct recorder no_recorder;

/* The thread's main recorder. It is NULL until the thread's first range, and no_recorder where
 * nothing may be recorded, as on the runtime's own threads. */
extern HIDDEN _Thread_local struct recorder *this_thread INITIAL_EXEC;

/* Equals this_thread while the clock is the processor's counter and no observer watches ranges, and
 * is no_recorder otherwise. So the quickest entry points need no test for either condition. */
extern HIDDEN _Thread_local struct recorder *unobserved_thread INITIAL_EXEC;

/* Makes a recorder from `arena`, without adding it to the table. NULL if memory ran out. */
struct recorder *recorder_new(struct arena arena);

/* Adds a new recorder to the table: a spare for `thread` or, with NULL, a thread's main one. NULL
 * past a limit, or if memory ran out. */
struct recorder *recorders_add(struct recorder *thread);

enum { MAX_RECORDERS = 65535 };

/* Recorders are numbered from 0 in order of creation. An index may give NULL. */
uint32_t recorders_count(void);
struct recorder *recorders_at(uint32_t index);
struct recorder *recorders_find(uint64_t token);

#define FOR_EACH_RECORDER(each)                                                                    \
  for (uint32_t each##_index = 0; each##_index < recorders_count(); each##_index++)                \
    for (struct recorder * (each) = recorders_at(each##_index); (each); (each) = NULL)

/* Call this after changing anything that the fast path takes for granted. It sends every thread's
 * next begin or end to the slow path. It also raises recorders_interruptions, by which a thread
 * that is setting a new deadline notices that it raced with this call. */
void recorders_interrupt(void);
extern HIDDEN _Atomic uint64_t recorders_interruptions;

/* In a forked child. */
void recorders_keep_only_caller(void);

/* Visits the open ranges, innermost first, and then the suspended ones, each with the tick at which
 * it would end if the run ended `now`. It is safe on a recorder whose claim was interrupted. */
typedef void (*range_visitor)(const struct open_range *range, uint64_t end, bool is_suspended,
                              void *context);
void recorder_visit_ranges(const struct recorder *recorder, uint64_t now, range_visitor visit,
                           void *context);

/* Counts the bucket that fast_path_raise has left pending. Call it before reading or clearing a
 * histogram. */
static inline void recorder_flush_bucket(struct recorder *recorder) {
  ++*recorder->pending_bucket;
  recorder->pending_bucket = &recorder->no_bucket;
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
