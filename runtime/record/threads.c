#include "record/threads.h"

#include <errno.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/stack_bounds.h"
#include "record/claim.h"
#include "record/observer.h"
#include "record/stack.h"
#include "record/suspended.h"

/* The first recorders are never reused, so that a saved profile can tell their threads apart. */
enum { KEPT_RECORDERS = 64 };
enum { WORD_BITS = 64 };

/* A bit for each recorder whose thread has begun to exit. */
static _Atomic uint64_t exiting[MAX_RECORDERS / WORD_BITS + 1] LARGE_DATA;
static pthread_key_t exit_key;
static bool has_exit_key;

/* A thread may run instrumented code after its last destructor, so its recorder is free only when
 * the kernel no longer knows it. */
static struct recorder *adopt_finished(void) {
  for (uint32_t word = 0; word * WORD_BITS < recorders_count(); word++) {
    for (uint64_t bits = LOAD_ACQUIRE(exiting[word]); bits; bits &= bits - 1) {
      uint64_t bit = bits & -bits;
      if (!(atomic_fetch_and(&exiting[word], ~bit) & bit)) continue;
      struct recorder *recorder = recorders_at(word * WORD_BITS + __builtin_ctzll(bit));
      if (!system_thread_exists(LOAD_RELAXED(recorder->thread_id))) return recorder;
      atomic_fetch_or(&exiting[word], bit);
    }
  }
  return NULL;
}

/* At a thread's exit its open calls can never end, so they are suspended. With `and_markers`, its
 * markers are closed too. */
static void abandon_open_ranges(bool and_markers) {
  claim_take_over(this_thread);
  struct recorder *recorder = claim_acquire(this_thread, STACK_POSITION());
  if (!recorder) return;
  uint64_t now = clock_now();
  suspend_above(recorder, recorder->bottom, now);
  syscall(SYS_prctl, PR_GET_NAME, recorder->thread->name);
  if (and_markers) {
    while (recorder->top != recorder->bottom) {
      recorder->top->stats->totals.abandoned_count++;
      stack_close(recorder, recorder->top, now);
    }
    while (recorder->excess_open) stack_end_excess(recorder, now);
    stack_forget_unseen_markers(recorder);
    NOTIFY(thread_finished, recorder);
  }
  claim_release(recorder);
}

/* This is a pthread key's destructor. The program's own destructors may still end markers, so it
 * sets the key again, and closes the markers when it is called a second time. */
static void thread_exits(void *value) {
  int saved_errno = errno;
  struct recorder *thread = value;
  bool is_last_round = thread->exit_rounds++ || pthread_setspecific(exit_key, thread) != 0;
  abandon_open_ranges(is_last_round);
  if (is_last_round && thread->index >= KEPT_RECORDERS)
    atomic_fetch_or(&exiting[thread->index / WORD_BITS], UINT64_C(1) << thread->index % WORD_BITS);
  errno = saved_errno;
}

void threads_start(void) { has_exit_key = pthread_key_create(&exit_key, thread_exits) == 0; }

static void describe_thread(struct recorder *thread) {
  pid_t thread_id = system_thread_id();
  (void)LOAD_ACQUIRE(thread->claim); /* orders this after the last owner's last range */
  if (atomic_exchange(&thread->thread_id, thread_id)) atomic_fetch_add(&thread->earlier_threads, 1);
  struct stack_bounds stack = stack_bounds_of_caller();
  thread->stack_top = stack.top;
  thread->stack_size = stack.size;
  thread->exit_rounds = 0;
  thread->hook_position = 0;
  STORE_RELAXED(thread->deadline, DEADLINE_INTERRUPTED);
}

struct recorder *threads_attach(void) {
  if (this_thread) return this_thread == &no_recorder ? NULL : this_thread;
  sigset_t signals;
  system_block_signals(&signals);
  if (!this_thread) {
    this_thread = &no_recorder; /* in case any of this calls an instrumented function */
    struct recorder *thread = adopt_finished();
    if (!thread) thread = recorders_add(NULL);
    if (thread) {
      describe_thread(thread);
      if (has_exit_key) pthread_setspecific(exit_key, thread);
      NOTIFY(thread_started, thread);
    }
    this_thread = thread;
  }
  system_restore_signals(&signals);
  return this_thread;
}

void threads_after_fork(void) {
  recorders_keep_only_caller();
  for (uint32_t word = 0; word * WORD_BITS < recorders_count(); word++)
    STORE_RELAXED(exiting[word], 0);
  if (this_thread) STORE_RELAXED(this_thread->thread_id, system_thread_id());
}
