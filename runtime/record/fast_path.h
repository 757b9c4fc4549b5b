/* A call's begin and end when nothing stands in the way. Each needs the claim, and ends it. */
#ifndef PROF_RECORD_FAST_PATH_H
#define PROF_RECORD_FAST_PATH_H

#include "record/jumps.h"
#include "record/stack.h"

/* Whether the stack shows no sign of a jump or a fiber. Inlined calls share their frame. */
ALWAYS_INLINE bool nests_plainly(const struct recorder *recorder, const struct label_stats *stats,
                                 uintptr_t frame, uintptr_t call_address) {
  if (UNLIKELY(recorder->top->frame < frame)) return false;
  return !stats->innermost ||
         (recorder_owns_frame(recorder, frame) && !jumps_find_repeat(stats, frame, call_address));
}

ALWAYS_INLINE bool fast_begin(struct recorder *recorder, const struct prof_abi_site *site,
                              uintptr_t frame, uint64_t *token) {
  const struct edge *edge = stack_ready_edge(recorder, site);
  if (LIKELY(edge && nests_plainly(recorder, edge->stats, frame, CALL_ADDRESS()))) {
    uint64_t now = clock_counter();
    if (LIKELY(now < recorder->next_poll)) {
      struct opening opening = {RANGE_CALL, site->flags & TOKEN_NOSYNC, frame, CALL_ADDRESS(),
                                edge->stats->innermost};
      *token = stack_count_and_push(recorder, edge, opening, now);
      claim_release(recorder);
      return true;
    }
  }
  claim_release(recorder);
  return false;
}

ALWAYS_INLINE bool fast_end(struct recorder *recorder, uint64_t token) {
  uint64_t now = clock_counter();
  if (LIKELY(recorder->top->token == token && now < recorder->next_poll)) {
    stack_pop_and_release(recorder, now);
    return true;
  }
  claim_release(recorder);
  return false;
}

#endif
