/* A recorder's stack of open ranges. Every function needs the recorder's claim.
 *
 * A begin does no work for Self time. When a range ends, its duration is added to its tree node,
 * and subtracted from the node of the range below it.
 *
 * A signal handler may jump out between any two stores. So `top` and the `below` links are always
 * valid, and stack_repair rebuilds the rest from them. */
#ifndef PROF_RECORD_STACK_H
#define PROF_RECORD_STACK_H

#include "base/assert.h"
#include "record/recorder.h"

/* How a range begins. The fields are those of struct open_range. */
struct range_begin {
  enum range_kind kind;
  uint32_t token_flags;
  uintptr_t frame;
  uint32_t call_address;
  bool is_recursive;
};

ALWAYS_INLINE void range_prepare(struct open_range *range, struct range_begin begin, uint64_t now) {
  range->start = now;
  range->frame = begin.frame;
  range->call_address = begin.call_address;
  range->kind = (uint16_t)begin.kind;
  range->is_recursive = begin.is_recursive;
}

/* Makes the spare entry, once prepared, the innermost range. It counts no call, and calls no
 * observer. Returns the token. */
ALWAYS_INLINE uint64_t stack_push(struct recorder *recorder, struct open_range *range,
                                  const struct edge *edge, enum range_kind kind,
                                  uint32_t token_flags) {
  ASSERT(LOAD_RELAXED(recorder->claim) && range == recorder->top->above &&
         range->below == recorder->top);
  struct label_stats *stats = edge->stats;
  range->node = edge->node;
  range->stats = stats;
  range->outer = stats->innermost;
  uint64_t token = range->token = recorder->next_token | token_flags;
  SIGNAL_FENCE();
  recorder->next_token += TOKEN_SERIAL;
  if (kind == RANGE_MARKER) {
    range->unrecorded_markers = 0;
    recorder->open_markers++;
  }
  stats->innermost = range;
  SIGNAL_FENCE();
  recorder->top = range;
  return token;
}

ALWAYS_INLINE void range_add_to_total(const struct open_range *range, struct totals *totals,
                                      uint64_t duration) {
  if (range->is_recursive)
    totals->recursive_count++;
  else
    totals->total += duration;
}

/* Adds the duration of a range that ends at `end`. */
void range_add_to(const struct open_range *range, struct totals *totals, uint64_t end);

/* Counts and opens a range under the innermost one, making whatever that needs before it reads the
 * clock. Without the memory, the result is TOKEN_EXCESS and the range is open as an excess one. */
uint64_t stack_open(struct recorder *recorder, struct label *label, struct range_begin begin);

/* The nearest range at or below this one that is no marker; it may be the sentinel. A long run of
 * markers is walked only once. */
struct open_range *stack_skip_markers(struct open_range *range);

/* Before a call ends under markers: gives them the frame of its caller. */
void stack_pass_frame_up(struct recorder *recorder, const struct open_range *call);

/* Ends a range anywhere on the stack, and leaves those above it open. */
void stack_close(struct recorder *recorder, struct open_range *range, uint64_t now);

/* Takes a range off the stack without ending it. Follow it with stack_reparent. */
void stack_unlink(struct recorder *recorder, struct open_range *range, uint64_t now);

/* After a range above `base` has been unlinked, gives those that were inside it the tree nodes that
 * match their new callers. */
void stack_reparent(struct recorder *recorder, struct open_range *base, uint64_t now);

/* From now on the outermost ranges go under `node`, which is the tree's root or a hidden node. */
void stack_move_to(struct recorder *recorder, struct node *node);

/* Puts an unlinked range back, as the innermost one, or as a spare entry. */
void stack_relink(struct recorder *recorder, struct open_range *range, uint64_t now);
void stack_recycle(struct recorder *recorder, struct open_range *range);

/* Files the innermost range under another label. A marker still ends by its original one. */
void stack_relabel(struct recorder *recorder, struct label *label);

/* An excess range is one that memory or a limit kept off the stack. It counts under (other), whose
 * time runs while any such range is open. */
void stack_begin_excess(struct recorder *recorder, uint64_t now);
void stack_end_excess(struct recorder *recorder, uint64_t now);

/* Adds the time of the excess ranges that are open. */
void stack_add_excess(const struct recorder *recorder, struct totals *totals, uint64_t end);

/* Forgets the open ranges, for a reset. The ends of those that were markers will be ignored. */
void stack_clear(struct recorder *recorder);

/* At a thread's end: forgets the markers that began off the stack, and have not ended. */
void stack_forget_unseen_markers(struct recorder *recorder);

/* Rebuilds the links and counts after a signal handler has jumped out of a change. */
void stack_repair(struct recorder *recorder);

#endif
