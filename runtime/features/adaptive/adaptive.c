/* PROF_TIMING=adaptive: most calls of a hot and tiny range read no clock.
 *
 * Such a call goes on the stack like any other, so counts and the tree stay exact. Its start lies
 * in the far future, which gives it no duration. When it ends, it is taken to have lasted as long
 * as the latest timed call at the same tree node did. */
#include "config/options.h"
#include "features/adaptive/rate.h"
#include "profile/recursion.h"
#include "record/claim.h"
#include "record/entry_points.h"
#include "record/fast_path.h"
#include "record/observer.h"
#include "snapshot/cost.h"
#include "snapshot/snapshot.h"

#define UNTIMED UINT64_MAX /* as a range's start */

enum { CLOCK_READINGS = 16, READING_ATTEMPTS = 4, MOST_KNOWN_OVERLAPS = 16 };

/* A tree node has a sampler for each kind of call, since only one adds to Total. Its path decides
 * the kind, except under fibers and overlapping markers. */
enum call_kind { OUTERMOST_CALL, RECURSIVE_CALL, CALL_KIND_COUNT };
struct sampler {
  uint64_t calls_to_skip, estimate;
  uint64_t pending_calls; /* untimed calls that are not yet in the label's totals */
  uint64_t untimed_count; /* untimed calls that are in them */
  uint64_t sampled_at;
  struct rate rate;
};

extern HIDDEN struct observer adaptive_observer;
static struct entry_points timed;

/* The cost of reading the clock. A timed call's duration includes one reading, so an estimate for
 * an untimed call must leave it out. */
static uint64_t reading_ticks = UINT64_MAX;

ALWAYS_INLINE struct sampler *sampler_at(const struct node *node, bool is_recursive) {
  struct sampler *samplers = SLOT(adaptive_observer, PER_NODE, node);
  return LIKELY(!is_recursive) ? samplers : &samplers[RECURSIVE_CALL];
}

ALWAYS_INLINE struct sampler *sampler_of(const struct open_range *range) {
  return sampler_at(range->node, range->is_recursive);
}

/* Claims the recorder for an untimed begin or end. NULL if another observer needs to see every
 * range, or if the slow path is due. */
ALWAYS_INLINE struct recorder *claim_alone(void) {
  struct recorder *recorder = this_thread;
  if (UNLIKELY(!recorder || !claim_try(recorder, STACK_POSITION()))) return NULL;
  if (LIKELY(LOAD_FOLDABLE(recorder->deadline) > DEADLINE_PASSED &&
             recorder->observers == adaptive_observer.bit))
    return recorder;
  claim_release(recorder);
  return NULL;
}

/* Returns the token, or 0 if the call must be timed. */
ALWAYS_INLINE uint64_t begin_untimed(const struct prof_abi_site *site, struct range_begin begin) {
  struct recorder *recorder = claim_alone();
  if (UNLIKELY(!recorder)) return 0;
  uint64_t token = 0;
  struct open_range *range = recorder->top->above;
  const struct edge *edge = fast_path_edge(recorder, range, site, begin, UNTIMED);
  struct sampler *sampler = edge ? sampler_at(edge->node, edge->stats->innermost) : NULL;
  if (LIKELY(sampler && sampler->calls_to_skip && !edge->stats->first_relabelled)) {
    sampler->calls_to_skip--;
    token = fast_path_push(recorder, range, edge, begin.kind, site);
  }
  claim_release(recorder);
  return token;
}

ALWAYS_INLINE bool end_untimed(struct range_end end) {
  struct recorder *recorder = claim_alone();
  if (UNLIKELY(!recorder)) return false;
  struct open_range *range = recorder->top;
  bool is_untimed = range->start == UNTIMED && fast_path_is_top(recorder, end);
  if (LIKELY(is_untimed)) {
    struct sampler *sampler = sampler_of(range);
    fast_path_pop(recorder, range, end.kind, sampler->estimate);
    sampler->pending_calls++;
  }
  claim_release(recorder);
  return is_untimed;
}

ALWAYS_INLINE uint64_t begin(struct prof_abi_site *site, uintptr_t frame, uint32_t call_address) {
  uint64_t token = begin_untimed(
      site, (struct range_begin){RANGE_CALL, .frame = frame, .call_address = call_address});
  return LIKELY(token) ? token : timed.begin(site, frame, call_address);
}

static uint64_t begin_here(struct prof_abi_site *site, const void *frame) {
  return begin(site, (uintptr_t)frame, CALL_ADDRESS());
}

static void end(uint64_t token) {
  if (UNLIKELY(!end_untimed((struct range_end){RANGE_CALL, .token = token}))) timed.end(token);
}

static void mark(struct prof_abi_site *site, uint32_t call_address) {
  if (site->flags & PROF_ABI_SITE_MARKER_END
          ? !end_untimed((struct range_end){RANGE_MARKER, .label = label_cached_in(site)})
          : !begin_untimed(site, (struct range_begin){RANGE_MARKER, .call_address = call_address}))
    timed.marker(site, call_address);
}

static void mark_here(struct prof_abi_site *site) { mark(site, CALL_ADDRESS()); }

/* From `now` on, an untimed range is timed. Its time until then is an estimate. */
static void start_timing(struct open_range *range, uint64_t now) {
  struct sampler *sampler = sampler_of(range);
  sampler->untimed_count++;
  range->start = now - min_u64(sampler->estimate, now);
}

static void add_pending(const struct sampler *sampler, bool is_recursive, struct totals *totals) {
  if (!sampler->pending_calls) return;
  if (is_recursive)
    totals->recursive_count += sampler->pending_calls;
  else
    totals->total += sampler->pending_calls * sampler->estimate;
  series_add(&totals->time, sampler->estimate, sampler->pending_calls, sampler->sampled_at,
             totals->arena);
}

/* Whether a range of this label has overlapped another, as when a marker outlives a function. Such
 * a range begins and ends at different tree nodes, so no node's estimate fits it. */
static bool *has_overlapped(const struct label_stats *stats) {
  return SLOT(adaptive_observer, PER_STATS, stats);
}

/* It stops among ranges that are noted already, or many open markers would take quadratic time. */
static void note_overlaps(const struct recorder *recorder, const struct open_range *range) {
  const struct open_range *inner = recorder->top;
  for (int known = 0; inner != range && known < MOST_KNOWN_OVERLAPS; inner = inner->below) {
    known += *has_overlapped(inner->stats);
    *has_overlapped(inner->stats) = *has_overlapped(range->stats) = true;
  }
}

static void take_sample(const struct recorder *recorder, const struct open_range *range,
                        uint64_t now) {
  struct sampler *sampler = sampler_of(range);
  add_pending(sampler, range->is_recursive, &range->stats->totals);
  sampler->untimed_count += sampler->pending_calls;
  sampler->pending_calls = 0;
  sampler->sampled_at = now;
  uint64_t duration = range_elapsed(range, now);
  /* A directly recursive call adds nothing to Total. So its sampling rate goes by the mean time
   * between the calls inside it, and not by its own duration. */
  uint64_t calls = node_is_self_call(range->node)
                       ? (recorder->next_token - range->token - 1) / TOKEN_SERIAL + 1
                       : 1;
  sampler->calls_to_skip = rate_observe(&sampler->rate, duration / calls, range->node->count, now);
  if (*has_overlapped(range->stats)) sampler->calls_to_skip = 0;
  duration = min_u64(duration, sampler->rate.longest_typical * calls);
  sampler->estimate = max_u64(duration, reading_ticks) - reading_ticks;
}

static void leaving(struct recorder *recorder, struct open_range *range, uint64_t now) {
  uint64_t *last_long_end = SLOT(adaptive_observer, PER_RECORDER, recorder);
  note_overlaps(recorder, range);
  if (range->start == UNTIMED) {
    start_timing(range, now);
    return;
  }
  /* A long range is added in full to any untimed caller, below. So a timed call that held one is no
   * fair sample: that time would count twice. */
  if (range->start >= *last_long_end && range->node->label == range->stats->label)
    take_sample(recorder, range, now);
  if (range_elapsed(range, now) <= clock_short_interval()) return;
  *last_long_end = now;
  for (struct open_range *caller = range->below; caller->start == UNTIMED; caller = caller->below)
    start_timing(caller, range->start);
}

static void cleared(struct recorder *recorder) {
  for (struct node *node = recorder->tree.root; node; node = node->next)
    for (int kind = 0; kind < CALL_KIND_COUNT; kind++)
      ((struct sampler *)SLOT(adaptive_observer, PER_NODE, node))[kind] = (struct sampler){0};
}

/* Estimates may add up to more than their caller's time, and so leave it a Self below 0. This
 * shrinks such branches to fit. What an outermost call loses, its label's row loses too. */
static void fit_estimates(struct snapshot *snapshot) {
  struct profile_node *nodes = snapshot->profile->nodes;
  struct fit {
    int64_t wanted; /* its Self, and its children's totals */
    uint64_t children_want, given;
  } *fits = snapshot_allocate(snapshot, snapshot->profile->node_count, sizeof *fits);
  const struct tree_call *calls = recursion_in_nodes(snapshot->profile, snapshot->scratch);
  if ((snapshot->is_out_of_memory |= !calls)) return;
  for (size_t i = snapshot->profile->node_count; i-- > 0;) {
    fits[i].wanted += (int64_t)nodes[i].self_ns;
    if (nodes[i].parent != PROFILE_NO_PARENT) fits[nodes[i].parent].wanted += fits[i].wanted;
    if (fits[i].wanted < 0) fits[i].wanted = 0;
    if (nodes[i].parent != PROFILE_NO_PARENT)
      fits[nodes[i].parent].children_want += (uint64_t)fits[i].wanted;
  }
  for (size_t i = 0; i < snapshot->profile->node_count; i++) {
    uint64_t given = (uint64_t)fits[i].wanted;
    if (nodes[i].parent != PROFILE_NO_PARENT && given) {
      const struct fit *parent = &fits[nodes[i].parent];
      given = (uint64_t)((uint128)given * parent->given /
                         max_u64((uint64_t)parent->wanted, parent->children_want));
      nodes[nodes[i].parent].self_ns -= given;
    }
    nodes[i].self_ns = fits[i].given = given;
    if (!snapshot->profile->ranges[nodes[i].range].untimed_count || calls[i].outer != PROFILE_NONE)
      continue;
    struct totals *totals = &snapshot->sums[nodes[i].range].totals;
    totals->total -= min_u64((uint64_t)fits[i].wanted - given, totals->total);
    totals->time.sum -= min_u64((uint64_t)fits[i].wanted - given, totals->time.sum);
    totals->time.min = min_u64(totals->time.min, totals->time.sum / max_u64(totals->count, 1));
  }
}

static void collect(struct snapshot *snapshot) {
  for (struct recorder **recorder = snapshot->recorders; *recorder; recorder++)
    for (const struct node *node = (*recorder)->tree.root->next; node; node = node->next)
      for (int kind = 0; kind < CALL_KIND_COUNT; kind++) {
        const struct sampler *sampler = sampler_at(node, kind == RECURSIVE_CALL);
        uint32_t label = snapshot_index(snapshot, node->label);
        add_pending(sampler, kind != OUTERMOST_CALL, &snapshot->sums[label].totals);
        snapshot->profile->ranges[label].untimed_count +=
            sampler->untimed_count + sampler->pending_calls;
      }
  fit_estimates(snapshot);
}

static void measure_cost(struct cost_test *test) {
  test->recorder->observers = adaptive_observer.bit;
  for (const struct node *node = test->recorder->tree.root; node; node = node->next)
    sampler_at(node, false)->calls_to_skip = UINT64_MAX;
  test->profile->overhead.untimed_ps = cost_test_run(test).whole;
  test->recorder->observers = 0;
}

static bool is_wanted(void) { return options.is_adaptive; }

static void start(void) {
  for (int attempt = 0; attempt < READING_ATTEMPTS; attempt++) {
    uint64_t first = clock_now(), last = first;
    for (int i = 0; i < CLOCK_READINGS; i++) last = clock_now();
    reading_ticks = min_u64(reading_ticks, (last - first) / CLOCK_READINGS);
  }
  timed = second_tier;
  second_tier = (struct entry_points){begin, end, mark};
  observer_watch_ranges(&adaptive_observer);
}

/* Points instrumented code straight at these functions, since prof_abi_begin and the others would
 * only pass each call on. */
static void module_attached(struct prof_abi_link *link) {
  link->begin = begin_here;
  link->end = end;
  link->marker = mark_here;
}

struct observer adaptive_observer = {
    .is_wanted = is_wanted,
    .slot_sizes = {[PER_RECORDER] = sizeof(uint64_t),
                   [PER_STATS] = sizeof(bool),
                   [PER_NODE] = CALL_KIND_COUNT * sizeof(struct sampler)},
    .start = start,
    .module_attached = module_attached,
    .collect = collect,
    .measure_cost = measure_cost,
    .cleared = cleared,
    .leaving = leaving,
};
