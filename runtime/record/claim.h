/* A thread claims its recorder while it changes it, so that its own signal handlers keep off, and
 * so that another thread's pause waits. A plain store is enough, since no other thread ever claims
 * it. */
#ifndef PROF_RECORD_CLAIM_H
#define PROF_RECORD_CLAIM_H

#include "record/recorder.h"

/* False if it is claimed already. After true, check the recorder's deadline before using it, since
 * that is how a pause or a reset shows. */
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

/* Whether the runtime call whose stack position was `earlier` has been left by a jump. If not, it
 * is still in progress, and the caller runs inside it, as a signal handler does. */
bool claim_was_left(const struct recorder *thread, uintptr_t earlier, uintptr_t stack_position);

/* Repairs and releases a recorder, and the spare ones of its signal handlers, after a jump has left
 * the runtime calls that claimed them. */
void claim_take_over(struct recorder *recorder);

#endif
