#include "features/adaptive/rate.h"

#include "base/clock.h"

enum {
  FEWEST_CALLS_OF_HOT_LABEL = 2048,
  LONGEST_TINY_MEAN_NS = 2000,
  /* With so many quanta, a range that takes 5% of the run is within 3%. */
  QUANTA_IN_RUN = 25000,
  SHORTEST_QUANTUM_NS = 4000,
  LONGEST_QUANTUM_NS = 50000,
  NARROWEST_GAP = 2,
  WIDEST_GAP = 512,
  CALLS_FOR_EACH_OF_GAP = 512, /* the gap widens slowly, so that rare slow calls are met early */
  REMEMBERED_CALLS = 4096,
  TYPICAL_FACTOR = 16,
  CALLS_BETWEEN_DECISIONS = 256,
  LONGEST_TICKS = 1 << 24,
  NEGLIGIBLE_DIVISOR = 32,
};

static void choose_gap(struct pace *pace, uint64_t mean, uint64_t weighty, uint64_t all_calls,
                       uint64_t now) {
  struct clock_rate rate = clock_rate();
  uint64_t quantum =
      min_u64(max_u64(clock_ns_since_start(rate, now) / QUANTA_IN_RUN, SHORTEST_QUANTUM_NS),
              LONGEST_QUANTUM_NS);
  uint64_t gap = min_u64(quantum / max_u64(clock_to_ns(rate, weighty), 1),
                         min_u64(all_calls / CALLS_FOR_EACH_OF_GAP, WIDEST_GAP));
  pace->gap =
      clock_to_ns(rate, mean) <= LONGEST_TINY_MEAN_NS && gap >= NARROWEST_GAP ? (uint32_t)gap : 0;
}

static void reconsider(struct pace *pace, uint64_t all_calls, uint64_t now) {
  if (pace->timed_calls < FEWEST_CALLS_OF_HOT_LABEL) return;
  /* The duration of the call that a random moment falls in. Slow calls weigh as they do in the
   * total. */
  uint64_t weighty = pace->sum_of_squares / max_u64(pace->sum, 1) + 1;
  choose_gap(pace, pace->whole_sum / pace->weight, weighty, all_calls, now);
  if (pace->gap) pace->longest_typical = TYPICAL_FACTOR * weighty;
  if (pace->weight < REMEMBERED_CALLS) return;
  pace->weight /= 2;
  pace->whole_sum /= 2;
  pace->sum /= 2;
  pace->sum_of_squares /= 2;
}

/* Interrupts make outliers too, but too few to matter in a total. Slow calls that do matter have
 * every call timed again. */
void pace_observe(struct pace *pace, uint64_t duration, uint64_t rest, uint64_t all_calls,
                  uint64_t now) {
  rest = min_u64(rest, LONGEST_TICKS);
  bool is_outlier = pace->longest_typical && rest > pace->longest_typical;
  bool is_negligible = is_outlier && rest < pace->time_since_outlier / NEGLIGIBLE_DIVISOR;
  pace->time_since_outlier = is_outlier ? 0 : pace->time_since_outlier + rest;
  if (is_negligible) return;
  pace->weight++;
  pace->whole_sum += min_u64(duration, LONGEST_TICKS);
  pace->sum += rest;
  pace->sum_of_squares += rest * rest;
  if (++pace->timed_calls % CALLS_BETWEEN_DECISIONS == 0 || (pace->gap && is_outlier))
    reconsider(pace, all_calls, now);
}

void pace_observe_step(struct pace *pace, uint64_t duration, uint64_t all_calls, uint64_t now) {
  pace->weight++;
  pace->sum += duration;
  pace->longest_typical = UINT64_MAX;
  if (++pace->timed_calls % CALLS_BETWEEN_DECISIONS) return;
  uint64_t step = (now - pace->decided_at) / max_u64(all_calls - pace->calls_then, 1);
  if (pace->timed_calls >= FEWEST_CALLS_OF_HOT_LABEL) choose_gap(pace, step, step, all_calls, now);
  pace->decided_at = now;
  pace->calls_then = all_calls;
}
