#include "record/claim.h"

#include "base/clock.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/stack.h"
#include "record/suspended.h"

/* A handler's frame is at least this many bytes deeper than the frame that it interrupted. The
 * kernel leaves far more, but ThreadSanitizer calls a deferred handler directly. */
enum { SMALLEST_SIGNAL_FRAME = 320 };

bool claim_was_left(const struct recorder *thread, uintptr_t earlier, uintptr_t stack_position) {
  return recorder_same_stack(thread, stack_position, earlier) && !system_on_signal_stack();
}

/* Signals are blocked, since a handler that jumped out would leave it half emptied. */
static void empty_after_reset(struct recorder *recorder, uint64_t epoch) {
  sigset_t signals;
  system_block_signals(&signals);
  NOTIFY(cleared, recorder);
  stack_clear(recorder);
  suspended_clear(recorder);
  recorder_flush_bucket(recorder);
  tree_clear(&recorder->tree);
  recorder->first_token = recorder->next_token;
  recorder->epoch = epoch;
  system_restore_signals(&signals);
}

static bool claim_and_catch_up(struct recorder *recorder, uintptr_t stack_position) {
  struct recorder *thread = recorder->thread;
  while (claim_try(recorder, stack_position) && control_is_paused()) {
    claim_release(recorder);
    if (recorder != thread) STORE_RELEASE(thread->is_stalled, true);
    bool has_ended = control_wait_out_pause();
    STORE_RELAXED(thread->is_stalled, false);
    if (!has_ended) return false;
  }
  if (recorder != thread) {
    recorder->stack_top = thread->stack_top;
    recorder->stack_size = thread->stack_size;
  }
  uint64_t epoch = control_epoch();
  if (recorder->epoch != epoch) empty_after_reset(recorder, epoch);
  recorder->observers = observers_watching;
  if (recorder == thread)
    unobserved_thread = clock_is_counter && !recorder->observers ? recorder : &no_recorder;
  return true;
}

void claim_take_over(struct recorder *recorder) {
  for (bool is_handlers = false; recorder; recorder = LOAD_RELAXED(recorder->for_handlers)) {
    if (LOAD_RELAXED(recorder->claim)) {
      sigset_t signals;
      system_block_signals(&signals);
      stack_repair(recorder);
      suspended_repair(recorder);
      claim_release(recorder);
      system_restore_signals(&signals);
    }
    /* The handler that jumped has left its own ranges too. */
    if (is_handlers && claim_and_catch_up(recorder, STACK_POSITION())) {
      suspend_above(recorder, recorder->bottom, clock_now());
      claim_release(recorder);
    }
    is_handlers = true;
  }
}

static struct recorder *recorder_for_handler(struct recorder *interrupted) {
  if (!LOAD_RELAXED(interrupted->for_handlers)) {
    sigset_t signals;
    system_block_signals(&signals);
    this_thread = &no_recorder; /* in case making it calls an instrumented function */
    if (!LOAD_RELAXED(interrupted->for_handlers))
      STORE_RELAXED(interrupted->for_handlers, recorders_add(interrupted->thread));
    this_thread = interrupted->thread;
    system_restore_signals(&signals);
  }
  return LOAD_RELAXED(interrupted->for_handlers);
}

struct recorder *claim_acquire(struct recorder *thread, uintptr_t stack_position) {
  static struct limit limit = {
      .most = 8, "nested signal handlers with ranges", "take the marks out of the handlers"};
  struct recorder *recorder = thread;
  for (unsigned nesting = 0; recorder; nesting++) {
    uintptr_t earlier = LOAD_RELAXED(recorder->claim);
    if (earlier && claim_was_left(thread, earlier, stack_position + SMALLEST_SIGNAL_FRAME))
      claim_take_over(recorder);
    if (!LOAD_RELAXED(recorder->claim))
      return claim_and_catch_up(recorder, stack_position) ? recorder : NULL;
    if (nesting == limit.most) {
      limit_reached(&limit);
      return NULL;
    }
    recorder = recorder_for_handler(recorder);
  }
  return NULL;
}
