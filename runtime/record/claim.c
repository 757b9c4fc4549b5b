#include "record/claim.h"

#include "base/clock.h"
#include "base/system.h"
#include "record/limits.h"
#include "record/stack.h"
#include "record/suspended.h"

/* The kernel puts more than this between an interrupted frame and the handler's. */
enum { SMALLEST_SIGNAL_FRAME = 512 };

bool claim_was_left(const struct recorder *thread, uintptr_t earlier, uintptr_t stack_position) {
  return recorder_same_stack(thread, stack_position, earlier) && !system_on_signal_stack();
}

static void empty_after_reset(struct recorder *recorder, uint64_t epoch) {
  stack_clear(recorder);
  suspended_clear(recorder);
  stack_settle_bucket(recorder);
  tree_clear(&recorder->tree);
  cells_clear(&recorder->cells);
  if (recorder->sampler) sampler_clear(recorder);
  recorder->first_token = recorder->next_token;
  SIGNAL_FENCE();
  recorder->epoch = epoch;
}

static bool hold(struct recorder *recorder, uintptr_t stack_position) {
  struct recorder *thread = recorder->thread;
  uint64_t mode;
  for (;;) {
    STORE_RELAXED(recorder->claim, stack_position);
    SIGNAL_FENCE();
    mode = LOAD_ACQUIRE(control_mode);
    if (!(mode & MODE_PAUSED)) break;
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
  uint64_t epoch = mode & ~(uint64_t)MODE_FLAGS;
  if (recorder->epoch != epoch) empty_after_reset(recorder, epoch);
  recorder->fast_mode = mode & MODE_FLAGS ? MODE_NEVER_FAST : mode;
  if (recorder->sampler)
    STORE_RELAXED(recorder->sampler->mode,
                  mode & MODE_FLAGS & ~(MODE_ADAPTIVE | MODE_SLOW_CLOCK) ? MODE_NEVER_FAST : mode);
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
    if (is_handlers && hold(recorder, STACK_POSITION())) {
      suspend_above(recorder, &recorder->bottom, clock_now());
      claim_release(recorder);
    }
    is_handlers = true;
  }
}

struct recorder *claim_acquire(struct recorder *thread, uintptr_t stack_position) {
  struct recorder *recorder = thread;
  for (unsigned nesting = 0; recorder; nesting++) {
    uintptr_t earlier = LOAD_RELAXED(recorder->claim);
    if (earlier && claim_was_left(thread, earlier, stack_position + SMALLEST_SIGNAL_FRAME))
      claim_take_over(recorder);
    if (!LOAD_RELAXED(recorder->claim)) return hold(recorder, stack_position) ? recorder : NULL;
    if (nesting == MAX_SIGNAL_NESTING) {
      limit_reached(LIMIT_SIGNAL_NESTING);
      return NULL;
    }
    recorder = threads_recorder_for_handler(recorder);
  }
  return NULL;
}
