#include "snapshot/cost.h"

#include "base/sort.h"
#include "record/claim.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/stack.h"

enum {
  WARM_UP_CALLS = SERIES_EXACT_VALUES + 8,
  FEWEST_CALLS_IN_ROUND = 64,
  SHORT_ROUNDS = 3,
  LONG_ROUNDS = 31,
  CALLS_OF_LONG_RUN = 1000000,
  MOST_HOT_NODES = 1024,
  PS_PER_NS = 1000
};

/* It calls through pointers because instrumented code does. */
static void call_each(struct cost_test *test, size_t times) {
  uint64_t (*volatile begin)(struct prof_abi_site *, const void *) = prof_abi_begin;
  void (*volatile end)(uint64_t) = prof_abi_end;
  while (times--)
    for (size_t i = 0; i < test->site_count; i++)
      end(begin(&test->sites[i], (const void *)STACK_POSITION()));
}

static int by_whole(uint32_t a, uint32_t b, const void *context) {
  const struct cost *costs = context;
  return compare_u64(costs[a].whole, costs[b].whole);
}

/* Noise only adds time, so this takes the round at the first quartile. */
struct cost cost_test_run(struct cost_test *test) {
  struct cost costs[LONG_ROUNDS];
  uint32_t order[LONG_ROUNDS];
  size_t times = FEWEST_CALLS_IN_ROUND / test->site_count + 1;
  const struct node *root = test->recorder->tree.root; /* its Self falls by each call's duration */
  for (uint32_t round = 0; round < test->rounds; round++) {
    uint64_t self = root->self, start = clock_now();
    call_each(test, times);
    costs[order[round] = round] = (struct cost){clock_now() - start, self - root->self};
  }
  sort_indices(order, test->rounds, by_whole, costs);
  const struct cost *chosen = &costs[order[test->rounds / 4]];
  struct clock_rate rate = clock_rate();
  return (struct cost){clock_mean_ns(rate, chosen->whole * PS_PER_NS, times * test->site_count),
                       clock_mean_ns(rate, chosen->inside * PS_PER_NS, times * test->site_count)};
}

/* A short run gets a short measurement, which must not add much to its time. */
static void fit_to_run(struct cost_test *test, const struct profile *profile) {
  uint64_t calls = 0;
  for (size_t i = 0; i < profile->node_count; i++) calls += profile->nodes[i].count;
  for (size_t i = 0; calls >= CALLS_OF_LONG_RUN && i < profile->node_count; i++)
    test->site_count += profile->nodes[i].count >= calls / MOST_HOT_NODES / 8;
  test->site_count = min_u64(max_u64(test->site_count, 1), MOST_HOT_NODES);
  test->rounds = calls >= CALLS_OF_LONG_RUN ? LONG_ROUNDS : SHORT_ROUNDS;
}

/* Makes every edge in advance, so that the timed calls never take the slow path, which would run
 * the observers' hooks. */
static bool prepare(struct cost_test *test, struct scratch *scratch) {
  fit_to_run(test, test->profile);
  struct label *labels = scratch_allocate(scratch, test->site_count, sizeof *labels);
  test->sites = scratch_allocate(scratch, test->site_count, sizeof *test->sites);
  struct recorder *recorder = test->recorder = recorder_new((struct arena){.scratch = scratch});
  if (!labels || !test->sites || !recorder) return false;
  claim_try(recorder, STACK_POSITION());
  for (size_t i = 0; i < test->site_count; i++) {
    labels[i].hash = hash_mix(i);
    test->sites[i] = label_as_site(&labels[i], 0);
    if (stack_open(recorder, &labels[i], (struct range_begin){0}) == TOKEN_EXCESS ||
        recorder->top->node->label != &labels[i])
      return false;
    stack_close(recorder, recorder->top, clock_now());
  }
  claim_release(recorder);
  STORE_RELAXED(recorder->deadline, UINT64_MAX);
  return true;
}

static void measure_calls(struct cost_test *test) {
  sigset_t signals; /* a handler's ranges would go to the test's recorder */
  system_block_signals(&signals);
  struct recorder *own = this_thread, *own_unobserved = unobserved_thread;
  this_thread = test->recorder;
  unobserved_thread = clock_is_counter && !observers_watching ? test->recorder : &no_recorder;
  call_each(test, WARM_UP_CALLS);
  struct cost cost = cost_test_run(test);
  test->profile->overhead =
      (struct profile_overhead){.timed_ps = cost.whole, .inside_ps = cost.inside};
  NOTIFY(measure_cost, test);
  this_thread = own;
  unobserved_thread = own_unobserved;
  system_restore_signals(&signals);
}

void cost_measure(struct profile *profile, struct scratch *scratch) {
  struct cost_test test = {.profile = profile};
  if (profile->range_count && prepare(&test, scratch)) measure_calls(&test);
  struct profile_overhead *overhead = &profile->overhead;
  uint64_t timed_calls = 0, since_ns = clock_ns_since_start(clock_rate(), control_last_reset());
  for (size_t i = 0; i < profile->range_count; i++) {
    overhead->run_ns += profile->ranges[i].self_ns;
    timed_calls += profile->ranges[i].count - profile->ranges[i].untimed_count;
  }
  overhead->run_ns =
      max_u64(overhead->run_ns, profile->duration_ns - min_u64(since_ns, profile->duration_ns));
  /* The machine may be busier now than it was, and the calls cannot have cost more than the run. */
  overhead->timed_ps = min_u64(overhead->timed_ps, (uint64_t)((uint128)overhead->run_ns *
                                                              PS_PER_NS / max_u64(timed_calls, 1)));
}
