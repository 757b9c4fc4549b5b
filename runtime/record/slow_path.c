#include "record/slow_path.h"

#include <errno.h>

#include "base/clock.h"
#include "record/claim.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/threads.h"

static _Atomic uint64_t lost_calls, lost_calls_epoch;

/* A hook may call instrumented code, such as the program's malloc, and must not be run again from
 * there. A recorder that is already claimed means that this is a signal handler, where no hook is
 * safe. */
static bool may_run_hooks(struct recorder *thread, uintptr_t stack_position) {
  if (LOAD_RELAXED(thread->claim) ||
      (thread->hook_position && !claim_was_left(thread, thread->hook_position, stack_position)))
    return false;
  thread->hook_position = stack_position;
  return true;
}

/* Returns the deadline that the observers allow. */
static uint64_t run_hooks(struct recorder *thread, bool may_wait) {
  uint64_t deadline = LOAD_RELAXED(thread->deadline), now = clock_now();
  if (now >= deadline) {
    deadline = now + clock_short_interval();
    observers_poll();
  }
  for (struct observer **each = observers; *each; each++)
    if ((*each)->before_clock && (*each)->before_clock(thread, may_wait))
      deadline = DEADLINE_PASSED;
  thread->hook_position = 0;
  return deadline;
}

bool slow_path_renew(struct recorder *thread, uint64_t now, uintptr_t stack_position) {
  uint64_t deadline = LOAD_RELAXED(thread->deadline);
  if (deadline <= DEADLINE_PASSED || !may_run_hooks(thread, stack_position)) return false;
  int saved_errno = errno;
  observers_poll();
  errno = saved_errno;
  thread->hook_position = 0;
  return atomic_compare_exchange_strong(&thread->deadline, &deadline, now + clock_short_interval());
}

/* `interruptions` is the count from before the caller checked for a pause, a reset or a new
 * observer. If it has changed, this store may have overwritten that of recorders_interrupt, so that
 * one is repeated. */
static void set_deadline(struct recorder *recorder, uint64_t deadline, uint64_t interruptions) {
  if (LOAD_RELAXED(recorder->deadline) == deadline) return;
  atomic_store(&recorder->deadline, deadline);
  if (recorders_interruptions != interruptions)
    STORE_RELAXED(recorder->deadline, DEADLINE_INTERRUPTED);
}

struct slow_path slow_path_enter(uintptr_t stack_position, bool may_wait) {
  struct slow_path path = {.saved_errno = errno};
  struct recorder *thread = threads_attach();
  if (!thread) return path;
  uint64_t interruptions = recorders_interruptions, deadline = DEADLINE_PASSED;
  if (may_run_hooks(thread, stack_position)) deadline = run_hooks(thread, may_wait);
  path.recorder = claim_acquire(thread, stack_position);
  if (path.recorder == thread)
    set_deadline(thread, control_is_recording() && !thread->jumped_at ? deadline : DEADLINE_PASSED,
                 interruptions);
  return path;
}

struct slow_path slow_path_attach(uintptr_t stack_position) {
  struct slow_path path = {.saved_errno = errno};
  uint64_t interruptions = recorders_interruptions;
  path.recorder = claim_acquire(threads_attach(), stack_position);
  if (path.recorder && LOAD_RELAXED(path.recorder->deadline) == DEADLINE_INTERRUPTED)
    set_deadline(path.recorder, DEADLINE_PASSED, interruptions);
  return path;
}

struct slow_path slow_path_visit(uintptr_t stack_position) {
  return this_thread ? slow_path_attach(stack_position) : (struct slow_path){.saved_errno = errno};
}

void slow_path_leave(struct slow_path path) {
  if (path.recorder) claim_release(path.recorder);
  errno = path.saved_errno;
}

void slow_path_count_lost_call(void) {
  /* With no limit reached, the runtime itself has called instrumented code. That does not count. */
  if (!limit_was_reached()) return;
  uint64_t epoch = control_epoch();
  if (atomic_exchange(&lost_calls_epoch, epoch) != epoch) atomic_store(&lost_calls, 0);
  atomic_fetch_add(&lost_calls, 1);
}

uint64_t slow_path_lost_calls(void) {
  return atomic_load(&lost_calls_epoch) == control_epoch() ? atomic_load(&lost_calls) : 0;
}
