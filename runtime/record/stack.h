/* A recorder's stack of open ranges. Every function needs the recorder's claim.
 *
 * A signal handler may jump out between any two stores, so `top` and the `below` links are kept
 * whole at all times, and stack_repair makes the rest again from them. */
#ifndef PROF_RECORD_STACK_H
#define PROF_RECORD_STACK_H

#include "record/claim.h"

/* Gives the innermost range the time since the last event. Returns `now`, or the last event's tick
 * if the counter of another core was slightly behind. */
ALWAYS_INLINE uint64_t stack_advance(struct recorder *recorder, uint64_t now) {
  now = max_u64(now, recorder->last_event);
  recorder->top->node->self += now - recorder->last_event;
  recorder->last_event = now;
  return now;
}

struct opening {
  enum range_kind kind;
  uint32_t token_flags;
  uintptr_t frame, call_address;
  bool is_recursive;
};

/* Needs a spare entry. Counting the call is up to the caller. Returns the token. */
ALWAYS_INLINE uint64_t stack_link(struct recorder *recorder, const struct edge *edge,
                                  struct opening opening) {
  struct open_range *range = recorder->top->above;
  struct label_stats *stats = edge->stats;
  uint64_t token = recorder->next_token | opening.token_flags;
  recorder->next_token += TOKEN_SERIAL;
  range->token = token;
  range->node = edge->node;
  range->stats = stats;
  range->outer = stats->innermost;
  range->frame = opening.frame;
  range->call_address = opening.call_address;
  range->kind = (uint8_t)opening.kind;
  range->is_recursive = opening.is_recursive;
  if (opening.kind == RANGE_MARKER) {
    range->unrecorded_markers = 0;
    recorder->open_markers++;
  }
  stats->innermost = range;
  SIGNAL_FENCE();
  recorder->top = range;
  return token;
}

/* Likewise, for a range that is timed from `now`. */
ALWAYS_INLINE uint64_t stack_push(struct recorder *recorder, const struct edge *edge,
                                  struct opening opening, uint64_t now) {
  recorder->top->above->start = stack_advance(recorder, now);
  return stack_link(recorder, edge, opening);
}

/* The edge for the site under the innermost range, if entering it needs nothing new; else NULL. */
ALWAYS_INLINE const struct edge *stack_ready_edge(const struct recorder *recorder,
                                                  const struct prof_abi_site *site) {
  const struct label *label = label_of_known_site(site);
  const struct edge *edge = tree_slot_by_key(&recorder->tree, recorder->top->node, label,
                                             __atomic_load_n(&site->notes, __ATOMIC_RELAXED));
  return LIKELY(edge->parent && edge->node->count && recorder->top->above) ? edge : NULL;
}

/* For an edge that is ready. */
ALWAYS_INLINE uint64_t stack_count_and_push(struct recorder *recorder, const struct edge *edge,
                                            struct opening opening, uint64_t now) {
  edge->stats->tally.count++;
  edge->node->count++;
  return stack_push(recorder, edge, opening, now);
}

/* Returns its duration. */
ALWAYS_INLINE uint64_t range_add_to_total(const struct open_range *range, struct tally *tally,
                                          uint64_t end) {
  uint64_t duration = end - range->start;
  if (range->is_recursive)
    tally->recursive_count++;
  else
    tally->total += duration;
  return duration;
}

/* A bucket is raised one range late. Its address comes from the clock, and many processors hold up
 * every later load until that of a store is known: a third of a range's cost. */
ALWAYS_INLINE void stack_owe_bucket(struct recorder *recorder, uint64_t *bucket) {
  ++*recorder->owed_bucket;
  recorder->owed_bucket = bucket;
}

/* Before a histogram is read or cleared. */
static inline void stack_settle_bucket(struct recorder *recorder) {
  stack_owe_bucket(recorder, &recorder->no_bucket);
}

/* The rare part of stack_pop_and_release. */
void stack_store_and_release(struct recorder *recorder, struct tally *tally);

/* The same as stack_pop_and_release, for a recorder with a trace. */
void stack_trace_pop_and_release(struct recorder *recorder, uint64_t now);

ALWAYS_INLINE void stack_pop_untraced_and_release(struct recorder *recorder, uint64_t now) {
  struct open_range *range = recorder->top;
  struct label_stats *stats = range->stats;
  now = stack_advance(recorder, now);
  recorder->top = range->below;
  SIGNAL_FENCE();
  stats->innermost = range->outer;
  range->token = 0;
  uint64_t duration = range_add_to_total(range, &stats->tally, now);
  uint64_t *bucket = series_add_to_sums(&stats->tally.time, duration, now);
  if (LIKELY(bucket)) {
    stack_owe_bucket(recorder, bucket);
    claim_release(recorder);
  } else {
    stack_store_and_release(recorder, &stats->tally);
  }
}

/* For the fast path: ends the innermost range, a call or a marker, and then the claim. A marker's
 * caller first lowers open_markers. */
ALWAYS_INLINE void stack_pop_and_release(struct recorder *recorder, uint64_t now) {
  if (UNLIKELY(recorder->trace))
    stack_trace_pop_and_release(recorder, now);
  else
    stack_pop_untraced_and_release(recorder, now);
}

void stack_start(struct recorder *recorder);

/* Adds all the figures of a range that ends at `end` to a tally. */
void stack_add_range(const struct open_range *range, struct tally *tally, uint64_t end);

/* Counts and opens a range under the innermost one, making whatever that needs before it reads the
 * clock. Without the memory, the result is TOKEN_EXCESS and the range is open as an excess one. */
uint64_t stack_open(struct recorder *recorder, struct label *label, struct opening opening);

/* Ends a range anywhere on the stack, and leaves those above it open. */
void stack_close(struct recorder *recorder, struct open_range *range, uint64_t now);

/* Ends the innermost range now, so that a sample holds none of the slow path's time. False if that
 * path is due. */
bool stack_close_sample(struct recorder *recorder);

/* If the innermost call is untimed, puts it on the stack, where it stays untimed. */
void stack_adopt_untimed_call(struct recorder *recorder);

/* Takes a range off the stack without ending it. Follow it with stack_rehang. */
void stack_unlink(struct recorder *recorder, struct open_range *range);

/* Moves the ranges above `base` to the tree nodes that they have under it. */
void stack_rehang(struct recorder *recorder, struct open_range *base);

/* Puts an unlinked range back, as the innermost one, or as a spare entry. */
void stack_relink(struct recorder *recorder, struct open_range *range);
void stack_recycle(struct recorder *recorder, struct open_range *range);

/* Ranges that there is no room for count under (other), whose time runs while any is open. */
void stack_begin_excess(struct recorder *recorder, uint64_t now);
void stack_end_excess(struct recorder *recorder, uint64_t now);

/* Adds the time of the excess ranges that are open. */
void stack_add_excess(const struct recorder *recorder, struct tally *tally, uint64_t end);

/* Forgets the open ranges. The ends of its markers will change nothing. */
void stack_clear(struct recorder *recorder);

void stack_repair(struct recorder *recorder);

#endif
