#include "record/entry_points.h"

#include <errno.h>

#include "base/clock.h"
#include "record/calls.h"
#include "record/claim.h"
#include "record/fast_path.h"
#include "record/observer.h"
#include "record/slow_path.h"

enum tier { FIRST_TIER, SECOND_TIER };

ALWAYS_INLINE struct recorder *recorder_for(enum tier tier) {
  return tier == FIRST_TIER ? unobserved_thread : this_thread ? this_thread : &no_recorder;
}

/* Claims the recorder and reads the clock. False, with no claim, if the slow path is needed.
 * Whatever needs that lowers the deadline, so one comparison covers every reason. */
ALWAYS_INLINE bool claim_in_time(enum tier tier, struct recorder *recorder, uint64_t *now) {
  if (tier == SECOND_TIER && LOAD_RELAXED(recorder->deadline) <= DEADLINE_PASSED) return false;
  for (bool may_renew = tier == SECOND_TIER; claim_try(recorder, STACK_POSITION());
       may_renew = false) {
    *now = tier == FIRST_TIER ? clock_counter() : clock_now();
    if (LIKELY(*now < LOAD_FOLDABLE(recorder->deadline))) return true;
    claim_release(recorder);
    if (!may_renew || !slow_path_renew(recorder, *now, STACK_POSITION())) break;
  }
  return false;
}

ALWAYS_INLINE bool try_to_begin(enum tier tier, const struct prof_abi_site *site,
                                struct range_begin begin, uint64_t *token) {
  uint64_t now;
  struct recorder *recorder = recorder_for(tier);
  if (UNLIKELY(!claim_in_time(tier, recorder, &now))) return false;
  struct open_range *range = recorder->top->above;
  const struct edge *edge = fast_path_edge(recorder, range, site, begin, now);
  if (UNLIKELY(!edge)) {
    claim_release(recorder);
    return false;
  }
  *token = fast_path_push(recorder, range, edge, begin.kind, site);
  if (tier == SECOND_TIER) NOTIFY_WATCHING(joined, recorder, range, true);
  claim_release(recorder);
  return true;
}

static NEVER_INLINE void close_and_release(struct recorder *recorder, uint64_t now) {
  int saved_errno = errno;
  stack_close(recorder, recorder->top, now);
  claim_release(recorder);
  errno = saved_errno;
}

ALWAYS_INLINE bool try_to_end(enum tier tier, struct range_end end) {
  uint64_t now;
  struct recorder *recorder = recorder_for(tier);
  if (UNLIKELY(!claim_in_time(tier, recorder, &now))) return false;
  if (UNLIKELY(!fast_path_is_top(recorder, end))) {
    claim_release(recorder);
    return false;
  }
  struct open_range *range = recorder->top;
  struct totals *totals = &range->stats->totals;
  uint64_t duration = now - range->start;
  uint64_t *bucket = series_usual_bucket(&totals->time, duration);
  if (UNLIKELY(!bucket || (tier == SECOND_TIER && now < range->start))) {
    close_and_release(recorder, now);
    return true;
  }
  if (tier == SECOND_TIER) NOTIFY_WATCHING(leaving, recorder, range, now);
  fast_path_raise(recorder, bucket);
  fast_path_pop(recorder, range, end.kind, duration);
  range_add_to_total(range, totals, duration);
  series_add_to_sums(&totals->time, duration, now);
  if (tier == SECOND_TIER) NOTIFY_WATCHING(closed, recorder, range, now, false);
  claim_release(recorder);
  return true;
}

ALWAYS_INLINE bool try_to_mark(enum tier tier, const struct prof_abi_site *site,
                               uint32_t call_address) {
  if (site->flags & PROF_ABI_SITE_MARKER_END)
    return try_to_end(tier, (struct range_end){RANGE_MARKER, .label = label_cached_in(site)});
  return try_to_begin(tier, site, (struct range_begin){RANGE_MARKER, .call_address = call_address},
                      &(uint64_t){0});
}

static uint64_t begin_observed(struct prof_abi_site *site, uintptr_t frame, uint32_t call_address) {
  struct range_begin begin = {RANGE_CALL, .frame = frame, .call_address = call_address};
  uint64_t token;
  if (LIKELY(try_to_begin(SECOND_TIER, site, begin, &token))) return token;
  return calls_begin(site, begin, STACK_POSITION());
}

static void end_observed(uint64_t token) {
  if (UNLIKELY(!try_to_end(SECOND_TIER, (struct range_end){RANGE_CALL, .token = token})))
    calls_end(token, STACK_POSITION());
}

static void mark_observed(struct prof_abi_site *site, uint32_t call_address) {
  if (UNLIKELY(!try_to_mark(SECOND_TIER, site, call_address)))
    markers_mark(site, call_address, STACK_POSITION());
}

struct entry_points second_tier = {begin_observed, end_observed, mark_observed};

EXPORTED uint64_t prof_abi_begin(struct prof_abi_site *site, const void *frame) {
  struct range_begin begin = {RANGE_CALL, .frame = (uintptr_t)frame,
                              .call_address = CALL_ADDRESS()};
  uint64_t token;
  if (LIKELY(try_to_begin(FIRST_TIER, site, begin, &token))) return token;
  return second_tier.begin(site, (uintptr_t)frame, CALL_ADDRESS());
}

EXPORTED void prof_abi_end(uint64_t token) {
  if (UNLIKELY(!try_to_end(FIRST_TIER, (struct range_end){RANGE_CALL, .token = token})))
    second_tier.end(token);
}

EXPORTED void prof_abi_marker(struct prof_abi_site *site) {
  if (UNLIKELY(!try_to_mark(FIRST_TIER, site, CALL_ADDRESS())))
    second_tier.marker(site, CALL_ADDRESS());
}
