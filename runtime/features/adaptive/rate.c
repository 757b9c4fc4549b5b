#include "features/adaptive/rate.h"

#include "base/clock.h"

enum {
  FEWEST_CALLS_TO_BE_HOT = 4096,
  LONGEST_TINY_MEAN_NS = 2000,
  QUANTA_IN_RUN = 25000, /* with so many, a range that takes 5% of the run is within 3% */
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

static void choose_gap(struct rate *rate, uint64_t all_calls, uint64_t now) {
  struct clock_rate clock = clock_rate();
  /* The mean duration of the call that a random moment falls in. In it, slow calls weigh as much as
   * they do in the total. */
  uint64_t weighted_mean = rate->sum_of_squares / max_u64(rate->sum, 1) + 1;
  uint64_t quantum =
      min_u64(max_u64(clock_ns_since_start(clock, now) / QUANTA_IN_RUN, SHORTEST_QUANTUM_NS),
              LONGEST_QUANTUM_NS);
  uint64_t gap = min_u64(quantum / max_u64(clock_to_ns(clock, weighted_mean), 1),
                         min_u64(all_calls / CALLS_FOR_EACH_OF_GAP, WIDEST_GAP));
  bool is_tiny = clock_mean_ns(clock, rate->sum, rate->weight) <= LONGEST_TINY_MEAN_NS;
  rate->gap = is_tiny && gap >= NARROWEST_GAP ? (uint32_t)gap : 0;
  if (rate->gap) rate->longest_typical = (uint32_t)(TYPICAL_FACTOR * weighted_mean);
  if (rate->weight < REMEMBERED_CALLS) return;
  rate->weight /= 2;
  rate->sum /= 2;
  rate->sum_of_squares /= 2;
}

/* An interrupt makes an outlier too, so one that is small beside the time since the last is
 * ignored. Any other enters the mean, which narrows the gap, perhaps until every call is timed. */
uint32_t rate_observe(struct rate *rate, uint64_t duration, uint64_t all_calls, uint64_t now) {
  duration = min_u64(duration, LONGEST_TICKS);
  bool is_outlier = rate->longest_typical && duration > rate->longest_typical;
  if (!is_outlier || duration >= rate->time_since_outlier / NEGLIGIBLE_DIVISOR) {
    rate->weight++;
    rate->sum += duration;
    rate->sum_of_squares += duration * duration;
    if (++rate->timed_calls >= FEWEST_CALLS_TO_BE_HOT &&
        (rate->timed_calls % CALLS_BETWEEN_DECISIONS == 0 || (rate->gap && is_outlier)))
      choose_gap(rate, all_calls, now);
  }
  rate->time_since_outlier = is_outlier ? 0 : rate->time_since_outlier + duration;
  /* Random, so that no period in the program's work can keep in step with it. */
  uint64_t seed = hash_mix(now + all_calls), random = hash_mix(seed ^ seed >> 32) >> 32;
  return (uint32_t)(random * (2 * rate->gap + 1) >> 32);
}
