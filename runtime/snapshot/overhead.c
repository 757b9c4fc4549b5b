#include "snapshot/overhead.h"

#include "base/sort.h"
#include "record/calls.h"
#include "record/fast_path.h"
#include "record/sampler.h"

enum {
  WARM_UP_CALLS = SERIES_EXACT_VALUES + 8,
  FEWEST_CALLS_IN_ROUND = 64,
  SHORT_ROUNDS = 3,
  LONG_ROUNDS = 31,
  CALLS_OF_LONG_RUN = 1000000,
  MOST_HOT_NODES = 1024,
  PS_PER_NS = 1000
};

struct rig_site {
  struct prof_abi_site site;
  struct label label;
};

/* With as many labels as the run has hot nodes, since the cost depends on what fits in the cache.
 */
struct rig {
  struct recorder recorder;
  struct sampler *sampler;
  struct rig_site *sites;
  size_t site_count;
  uint32_t rounds;
};

/* Called through pointers, as a program's ranges are. */
struct way {
  uint64_t (*volatile begin)(struct rig *rig, struct prof_abi_site *site, uintptr_t frame);
  void (*volatile end)(struct rig *rig, uint64_t token);
};

/* The mode word may change at any time, and that does not matter here. */
ALWAYS_INLINE void claim(struct rig *rig) {
  claim_in_mode(&rig->recorder, LOAD_RELAXED(control_mode), STACK_POSITION());
}

static uint64_t begin_fast(struct rig *rig, struct prof_abi_site *site, uintptr_t frame) {
  uint64_t token = TOKEN_EXCESS;
  claim(rig);
  fast_begin(&rig->recorder, site, frame, &token);
  return token;
}

static void end_fast(struct rig *rig, uint64_t token) {
  claim(rig);
  fast_end(&rig->recorder, token);
}

/* The first reading of the clock stands for that of boundary_open. */
static uint64_t begin_slow(struct rig *rig, struct prof_abi_site *site, uintptr_t frame) {
  clock_now();
  claim(rig);
  uint64_t token = calls_open(&rig->recorder, site->resolved,
                              (struct opening){.frame = frame, .call_address = 1});
  claim_release(&rig->recorder);
  return token;
}

static void end_slow(struct rig *rig, uint64_t token) {
  if (!(LOAD_RELAXED(control_mode) & MODE_ADAPTIVE)) clock_now();
  claim(rig);
  calls_end(&rig->recorder, token, clock_now());
  claim_release(&rig->recorder);
}

static uint64_t begin_untimed(struct rig *rig, struct prof_abi_site *site, uintptr_t frame) {
  uint64_t token = frame;
  sampler_skip_quickly(rig->sampler, site, &token);
  return token;
}

static void end_untimed(struct rig *rig, uint64_t token) { sampler_return(rig->sampler, token); }

static void call_each(struct rig *rig, const struct way *way, size_t times) {
  while (times--)
    for (size_t i = 0; i < rig->site_count; i++)
      way->end(rig, way->begin(rig, &rig->sites[i].site, STACK_POSITION()));
}

static uint64_t ticks_inside(const struct rig *rig) {
  uint64_t ticks = 0;
  for (const struct node *node = rig->recorder.tree.root.next; node; node = node->next)
    ticks += node->self;
  return ticks;
}

struct cost {
  uint64_t whole, inside;
};

static int by_whole(uint32_t a, uint32_t b, const void *context) {
  const struct cost *costs = context;
  return compare_u64(costs[a].whole, costs[b].whole);
}

/* Of one call, in picoseconds. Noise only adds, so the round that counts is among the quicker. */
static struct cost measure(struct rig *rig, struct way way) {
  struct cost costs[LONG_ROUNDS];
  uint32_t order[LONG_ROUNDS];
  size_t times = FEWEST_CALLS_IN_ROUND / rig->site_count + 1;
  for (uint32_t round = 0; round < rig->rounds; round++) {
    uint64_t inside = ticks_inside(rig), start = clock_now();
    call_each(rig, &way, times);
    uint64_t whole = clock_now() - start;
    costs[order[round] = round] = (struct cost){whole, ticks_inside(rig) - inside};
  }
  sort_indices(order, rig->rounds, by_whole, costs);
  const struct cost *chosen = &costs[order[rig->rounds / 4]];
  struct clock_rate rate = clock_rate();
  return (struct cost){clock_mean_ns(rate, chosen->whole * PS_PER_NS, times * rig->site_count),
                       clock_mean_ns(rate, chosen->inside * PS_PER_NS, times * rig->site_count)};
}

static uint64_t measure_untimed(struct rig *rig, struct scratch *scratch) {
  char *memory = scratch_allocate(scratch, 1, SAMPLER_SIZE + CACHE_LINE);
  if (!memory) return 0;
  rig->sampler = (struct sampler *)(memory + (-(uintptr_t)memory & (CACHE_LINE - 1)));
  for (struct rig_site *each = rig->sites; each < rig->sites + rig->site_count; each++)
    rig->sampler->tables->turnstiles[sampler_hash(TOKEN_UNTIMED, &each->site) % TURNSTILES] =
        (struct turnstile){&each->label, TOKEN_UNTIMED, 0, INT64_MAX, NULL};
  STORE_RELAXED(rig->sampler->mode, LOAD_RELAXED(control_mode));
  STORE_RELAXED(rig->sampler->cursor, TOKEN_UNTIMED);
  return measure(rig, (struct way){begin_untimed, end_untimed}).whole;
}

/* A short run gets a short measurement, which must not add much to its time. */
static void fit_to_run(struct rig *rig, const struct profile *profile) {
  uint64_t calls = 0;
  for (size_t i = 0; i < profile->node_count; i++) calls += profile->nodes[i].count;
  for (size_t i = 0; calls >= CALLS_OF_LONG_RUN && i < profile->node_count; i++)
    rig->site_count += profile->nodes[i].count >= calls / MOST_HOT_NODES / 8;
  rig->site_count = min_u64(max_u64(rig->site_count, 1), MOST_HOT_NODES);
  rig->rounds = calls >= CALLS_OF_LONG_RUN ? LONG_ROUNDS : SHORT_ROUNDS;
}

static struct rig *new_rig(const struct profile *profile, struct scratch *scratch) {
  struct rig *rig = scratch_allocate(scratch, 1, sizeof *rig);
  if (!rig) return NULL;
  fit_to_run(rig, profile);
  if (!(rig->sites = scratch_allocate(scratch, rig->site_count, sizeof *rig->sites))) return NULL;
  for (size_t i = 0; i < rig->site_count; i++) {
    struct rig_site *each = &rig->sites[i];
    each->label.hash = scramble(i);
    each->site = (struct prof_abi_site){.resolved = &each->label, .notes = label_key(&each->label)};
  }
  struct recorder *recorder = &rig->recorder;
  recorder->arena.scratch = scratch;
  recorder->next_token = TOKEN_SERIAL;
  recorder->next_poll = UINT64_MAX;
  tree_start(&recorder->tree, &recorder->arena);
  stack_start(recorder);
  call_each(rig, &(struct way){begin_slow, end_slow}, WARM_UP_CALLS);
  return recorder->tree.other_stats.tally.count ? NULL : rig;
}

static struct profile_overhead measure_calls(const struct profile *profile,
                                             struct scratch *scratch) {
  struct rig *rig = profile->range_count ? new_rig(profile, scratch) : NULL;
  if (!rig) return (struct profile_overhead){0};
  uint64_t mode = LOAD_RELAXED(control_mode);
  bool is_slow = mode & MODE_FLAGS & ~(MODE_PAUSED | MODE_IDLE);
  struct cost timed = measure(rig, is_slow ? (struct way){begin_slow, end_slow}
                                           : (struct way){begin_fast, end_fast});
  return (struct profile_overhead){.timed_ps = timed.whole,
                                   .inside_ps = timed.inside,
                                   .untimed_ps =
                                       mode & MODE_ADAPTIVE ? measure_untimed(rig, scratch) : 0};
}

struct profile_overhead own_cost_measure(const struct profile *profile, uint64_t since_ns,
                                         struct scratch *scratch) {
  struct profile_overhead overhead = measure_calls(profile, scratch);
  uint64_t timed_calls = 0;
  for (size_t i = 0; i < profile->range_count; i++) {
    overhead.run_ns += profile->ranges[i].self_ns;
    timed_calls += profile->ranges[i].count - profile->ranges[i].untimed_count;
  }
  overhead.run_ns =
      max_u64(overhead.run_ns, profile->duration_ns - min_u64(since_ns, profile->duration_ns));
  /* The machine may be busier now than it was, and the calls cannot have cost more than the run. */
  overhead.timed_ps = min_u64(overhead.timed_ps, (uint64_t)((uint128)overhead.run_ns * PS_PER_NS /
                                                            max_u64(timed_calls, 1)));
  return overhead;
}
