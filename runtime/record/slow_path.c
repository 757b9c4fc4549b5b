#include "record/slow_path.h"

#include <errno.h>

#include "base/clock.h"
#include "features/devices/devices.h"
#include "process/signals.h"
#include "record/claim.h"
#include "record/limits.h"

static _Atomic uint64_t lost_calls, lost_calls_epoch;

/* The driver, or the program's callback, may call instrumented code, which must not wait again. */
static void serve_devices(struct recorder *thread, uintptr_t stack_position,
                          enum device_wait wait) {
  if (thread->waiting_position && !claim_was_left(thread, thread->waiting_position, stack_position))
    return;
  thread->waiting_position = stack_position;
  uint64_t now = clock_now();
  if (now >= thread->next_poll)
    thread->next_poll = sync_look_for_driver() ? UINT64_MAX : now + clock_short_interval();
  if (wait == WAIT_FOR_DEVICE) sync_wait(&thread->sync);
  sync_switch_profiler(&thread->sync);
  thread->waiting_position = 0;
}

struct boundary boundary_open(uintptr_t stack_position, enum device_wait wait) {
  struct boundary boundary = {.saved_errno = errno};
  struct recorder *thread = threads_attach();
  if (!thread) return boundary;
  if (control_is_recording()) signals_install();
  /* A claim here means a signal handler, where no driver may be called. */
  if (!LOAD_RELAXED(thread->claim)) serve_devices(thread, stack_position, wait);
  boundary.recorder = claim_acquire(thread, stack_position);
  return boundary;
}

struct boundary boundary_visit(uintptr_t stack_position) {
  return this_thread ? boundary_attach(stack_position) : (struct boundary){.saved_errno = errno};
}

struct boundary boundary_attach(uintptr_t stack_position) {
  struct boundary boundary = {.saved_errno = errno};
  boundary.recorder = claim_acquire(threads_attach(), stack_position);
  return boundary;
}

void boundary_close(struct boundary boundary) {
  if (boundary.recorder) claim_release(boundary.recorder);
  errno = boundary.saved_errno;
}

void boundary_switch_gpu_profiler(void) {
  int saved_errno = errno;
  if (sync_request_profiler(control_is_recording()))
    boundary_close(boundary_open(STACK_POSITION(), NO_WAIT));
  errno = saved_errno;
}

void boundary_count_lost_call(void) {
  if (!limit_was_reached()) return; /* it is the runtime's own call to an instrumented function */
  uint64_t epoch = control_epoch();
  if (atomic_exchange(&lost_calls_epoch, epoch) != epoch) atomic_store(&lost_calls, 0);
  atomic_fetch_add(&lost_calls, 1);
}

uint64_t boundary_lost_calls(void) {
  return atomic_load(&lost_calls_epoch) == control_epoch() ? atomic_load(&lost_calls) : 0;
}
