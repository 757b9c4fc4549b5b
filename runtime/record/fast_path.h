/* The pieces of a begin and an end in the steady state: no lock, atomic read-modify-write, string
 * comparison, allocation or system call. Each needs the claim, and a deadline that has not passed.
 * None calls an observer. */
#ifndef PROF_RECORD_FAST_PATH_H
#define PROF_RECORD_FAST_PATH_H

#include "record/control.h"
#include "record/jumps.h"
#include "record/markers.h"
#include "record/stack.h"

/* Prepares `range`, the spare entry above the innermost one, and returns the site's edge. NULL if
 * entering it needs something new, or if the stack shows signs of a jump or a fiber. */
ALWAYS_INLINE const struct edge *fast_path_edge(const struct recorder *recorder,
                                                struct open_range *range,
                                                const struct prof_abi_site *site,
                                                struct range_begin begin, uint64_t now) {
  const struct open_range *top = recorder->top;
  if (begin.kind == RANGE_MARKER) begin.frame = top->frame;
  if (UNLIKELY(!range || top->frame < begin.frame)) return NULL;
  range_prepare(range, begin, now);
  SIGNAL_FENCE(); /* storing the fields first frees registers, so none has to be saved */
  const struct edge *edge = tree_probe(&recorder->tree, top->node, label_cached_in(site),
                                       __atomic_load_n(&site->notes, __ATOMIC_RELAXED));
  if (UNLIKELY(!edge->parent)) return NULL;
  if (UNLIKELY(edge->stats->innermost)) {
    range->is_recursive = true;
    if (begin.kind == RANGE_CALL &&
        (top->token & TOKEN_AROUND_CALL || !recorder_owns_frame(recorder, begin.frame) ||
         jumps_find_repeat(edge->stats, begin.frame, range->call_address)))
      return NULL;
  }
  if (begin.kind == RANGE_MARKER &&
      UNLIKELY(!LOAD_RELAXED(edge->label->has_recorded_marker) || !control_is_recording() ||
               recorder->open_markers >= MAX_OPEN_MARKERS))
    return NULL;
  return edge;
}

/* Counts the call and pushes its prepared range. Returns the token. */
ALWAYS_INLINE uint64_t fast_path_push(struct recorder *recorder, struct open_range *range,
                                      const struct edge *edge, enum range_kind kind,
                                      const struct prof_abi_site *site) {
  edge->node->count++;
  edge->stats->totals.count++;
  return stack_push(recorder, range, edge, kind, site->flags & TOKEN_FLAGS_OF_SITE);
}

/* How an end names its range: a call by its token, and a marker by its label. */
struct range_end {
  enum range_kind kind;
  uint64_t token;
  const struct label *label;
};

ALWAYS_INLINE bool fast_path_is_top(const struct recorder *recorder, struct range_end end) {
  const struct open_range *top = recorder->top;
  if (end.kind == RANGE_CALL) return top->token == end.token;
  return top->kind == RANGE_MARKER && top->stats->label == end.label && !top->unrecorded_markers &&
         !top->stats->excess_markers;
}

/* Takes the innermost range off the stack, and gives its duration to the tree. */
ALWAYS_INLINE void fast_path_pop(struct recorder *recorder, struct open_range *range,
                                 enum range_kind kind, uint64_t duration) {
  struct label_stats *stats = range->stats;
  ASSERT(LOAD_RELAXED(recorder->claim) && range == recorder->top && range->kind == kind &&
         stats->innermost == range);
  recorder->open_markers -= kind == RANGE_MARKER;
  struct open_range *below = recorder->top = range->below;
  SIGNAL_FENCE();
  stats->innermost = range->outer;
  range->node->self += duration;
  below->node->self -= duration;
}

/* Counts the previous range in its histogram bucket, and leaves this range's bucket pending. A
 * bucket's address depends on the slow clock read, and many processors hold up every later load
 * until a store's address is known. Counting at once would add a third to the cost. */
ALWAYS_INLINE void fast_path_raise(struct recorder *recorder, uint64_t *bucket) {
  ++*recorder->pending_bucket;
  recorder->pending_bucket = bucket;
}

#endif
