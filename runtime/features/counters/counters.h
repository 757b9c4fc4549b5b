/* Files a thread's counts under its open ranges. Every function needs the recorder's claim. */
#ifndef PROF_COUNTERS_COUNTERS_H
#define PROF_COUNTERS_COUNTERS_H

#include "record/claim.h"

/* Keeps errno. */
void counts_add(struct recorder *recorder, uint32_t counter, int64_t amount);

/* The rare part of the next. */
void counts_add_anew_and_release(struct recorder *recorder, uint32_t counter, int64_t amount);

/* For the fast path: the same, and then ends the claim. */
ALWAYS_INLINE void counts_add_and_release(struct recorder *recorder, uint32_t counter,
                                          int64_t amount) {
  struct running_count *running =
      recorder->cells.running ? &recorder->cells.running[counter] : NULL;
  if (UNLIKELY(!running || running->token != recorder->top->token ||
               running->path_version != recorder->path_version)) {
    counts_add_anew_and_release(recorder, counter, amount);
    return;
  }
  running->amount += amount;
  running->cell->amount += amount;
  running->call->own += amount;
  running->next_token = recorder->next_token;
  claim_release(recorder);
}

/* A tag moves the innermost range. The first takes this call's counts out before, and the second
 * puts them back after. */
void counts_withdraw_call(struct recorder *recorder);
void counts_restore_call(struct recorder *recorder);

#endif
