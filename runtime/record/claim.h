/* How a thread takes hold of its own recorder, against its signal handlers and against a pause. A
 * claim is a plain store: only the thread itself ever makes one. */
#ifndef PROF_RECORD_CLAIM_H
#define PROF_RECORD_CLAIM_H

#include "record/recorder.h"

/* False if it is claimed already. After true, check the recorder's deadline before using it. */
ALWAYS_INLINE bool claim_try(struct recorder *recorder, uintptr_t stack_position) {
  if (UNLIKELY(LOAD_FOLDABLE(recorder->claim))) return false;
  STORE_RELAXED(recorder->claim, stack_position);
  SIGNAL_FENCE();
  return true;
}

ALWAYS_INLINE void claim_release(struct recorder *recorder) { STORE_RELEASE(recorder->claim, 0); }

/* Claims the thread's recorder or, in a signal handler that has interrupted it, a spare one. Waits
 * for a pause to end, and catches up with a reset. NULL if nothing can be recorded now. */
struct recorder *claim_acquire(struct recorder *thread, uintptr_t stack_position);

/* Whether the call that stood at `earlier` is gone, left by a jump, rather than interrupted. */
bool claim_was_left(const struct recorder *thread, uintptr_t earlier, uintptr_t stack_position);

/* Frees a recorder, and those of its handlers, from calls that will never return. */
void claim_take_over(struct recorder *recorder);

#endif
