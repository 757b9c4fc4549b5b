/* How a thread takes hold of its own recorder, against its signal handlers and against a pause. */
#ifndef PROF_RECORD_CLAIM_H
#define PROF_RECORD_CLAIM_H

#include "record/control.h"
#include "record/sampler.h"
#include "record/threads.h"

/* A fast_mode that the mode word never equals. */
#define MODE_NEVER_FAST UINT64_MAX

ALWAYS_INLINE void claim_release(struct recorder *recorder) { STORE_RELEASE(recorder->claim, 0); }

ALWAYS_INLINE bool claim_in_mode(struct recorder *recorder, uint64_t mode,
                                 uintptr_t stack_position) {
  if (UNLIKELY(LOAD_RELAXED(recorder->claim))) return false;
  STORE_RELAXED(recorder->claim, stack_position);
  SIGNAL_FENCE();
  if (LIKELY(LOAD_ACQUIRE(control_mode) == mode)) return true;
  claim_release(recorder);
  return false;
}

/* The thread's recorder, claimed, if nothing at all stands in the way; else NULL. */
ALWAYS_INLINE struct recorder *claim_quickly(uintptr_t stack_position) {
  struct recorder *recorder = this_thread;
  return LIKELY(recorder && claim_in_mode(recorder, recorder->fast_mode, stack_position)) ? recorder
                                                                                          : NULL;
}

/* Likewise, where timing is adaptive. */
ALWAYS_INLINE struct recorder *claim_for_sampler(uintptr_t stack_position) {
  struct recorder *recorder = this_thread;
  return LIKELY(recorder &&
                claim_in_mode(recorder, LOAD_RELAXED(this_sampler->mode), stack_position))
             ? recorder
             : NULL;
}

/* Claims the thread's recorder or, in a signal handler that has interrupted it, a spare one. Waits
 * out a pause, and catches up with a reset. NULL if nothing can be recorded now. */
struct recorder *claim_acquire(struct recorder *thread, uintptr_t stack_position);

/* Whether the call that stood at `earlier` is gone, left by a jump, rather than interrupted. */
bool claim_was_left(const struct recorder *thread, uintptr_t earlier, uintptr_t stack_position);

/* Frees a recorder, and those of its handlers, from calls that will never return. */
void claim_take_over(struct recorder *recorder);

#endif
