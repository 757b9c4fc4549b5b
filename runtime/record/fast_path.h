/* The pieces of a begin and an end in the steady state: no lock, atomic read-modify-write, string
 * comparison, allocation or system call. Each needs the claim, and a deadline that has not passed.
 * None calls an observer. */
#ifndef PROF_RECORD_FAST_PATH_H
#define PROF_RECORD_FAST_PATH_H

#include "record/control.h"
#include "record/jumps.h"
#include "record/markers.h"
#include "record/stack.h"

/* Returns the site's edge under the innermost range, and completes `begin`. NULL if entering it
 * needs something new, or if the stack shows signs of a jump or a fiber. */
ALWAYS_INLINE const struct edge *fast_path_edge(const struct recorder *recorder,
                                                const struct prof_abi_site *site,
                                                struct range_begin *begin) {
  const struct open_range *top = recorder->top;
  const struct label *label = label_cached_in(site);
  const struct edge *edge = tree_probe(&recorder->tree, top->node, label,
                                       __atomic_load_n(&site->notes, __ATOMIC_RELAXED));
  /* A node's first call is left to the slow path, which notes the order of first entries. */
  if (UNLIKELY(!edge->parent || !edge->node->count || !top->above)) return NULL;
  begin->is_recursive = edge->stats->innermost;
  if (begin->kind == RANGE_MARKER) {
    begin->frame = top->frame;
    return LIKELY(LOAD_RELAXED(label->has_recorded_marker) && control_is_recording() &&
                  recorder->open_markers < MAX_OPEN_MARKERS)
               ? edge
               : NULL;
  }
  begin->token_flags = site->flags & TOKEN_NOSYNC;
  if (UNLIKELY(top->frame < begin->frame)) return NULL;
  if (UNLIKELY(begin->is_recursive) &&
      (!recorder_owns_frame(recorder, begin->frame) ||
       jumps_find_repeat(edge->stats, begin->frame, begin->call_address)))
    return NULL;
  return edge;
}

/* Returns the token. */
ALWAYS_INLINE uint64_t fast_path_push(struct recorder *recorder, const struct edge *edge,
                                      struct range_begin begin, uint64_t now) {
  edge->stats->totals.count++;
  edge->node->count++;
  return stack_push(recorder, edge, begin, now);
}

/* What an end says of its range: a call has a token, and a marker its label. */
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

/* Ends the innermost range, with the bucket that series_usual_bucket gave for its duration.
 *
 * That bucket is raised one range late. Its address comes from the clock, and many processors hold
 * up every later load until the address of a store is known, which would add a third to the cost.
 */
ALWAYS_INLINE void fast_path_pop(struct recorder *recorder, enum range_kind kind, uint64_t *bucket,
                                 uint64_t duration, uint64_t now) {
  struct open_range *range = recorder->top, *below = range->below;
  struct label_stats *stats = range->stats;
  ASSERT(LOAD_RELAXED(recorder->claim) && range->kind == kind && stats->innermost == range);
  uint64_t *pending = recorder->pending_bucket;
  recorder->pending_bucket = bucket;
  ++*pending;
  recorder->open_markers -= kind == RANGE_MARKER;
  recorder->top = below;
  SIGNAL_FENCE();
  stats->innermost = range->outer;
  below->node->self -= duration;
  range->node->self += duration;
  range_add_to_total(range, &stats->totals, duration);
  series_add_to_sums(&stats->totals.time, duration, now);
}

#endif
