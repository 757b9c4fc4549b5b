#include "base/clock.h"

#include <string.h>
#include <time.h>

#include "base/system.h"

enum { SHORT_INTERVAL_NS = 100000, READING_ATTEMPTS = 5 };

bool clock_is_counter;
static struct clock_rate first_reading;
static uint64_t short_interval = SHORT_INTERVAL_NS;

static uint64_t monotonic_ns(void) { return system_time_ns(CLOCK_MONOTONIC); }

static bool kernel_trusts_counter(void) {
  char source[32];
  if (!system_read_file("/sys/devices/system/clocksource/clocksource0/current_clocksource", source,
                        sizeof source))
    return false;
#if defined(__x86_64__)
  return strcmp(source, "tsc\n") == 0;
#elif defined(__aarch64__)
  uint64_t frequency;
  __asm__("mrs %0, cntfrq_el0" : "=r"(frequency));
  if (strcmp(source, "arch_sys_counter\n") != 0) return false;
  short_interval = frequency * SHORT_INTERVAL_NS / NS_PER_SECOND;
  return true;
#else
  return false;
#endif
}

/* Both clocks at one moment. The tightest of a few tries is one that nothing interrupted. */
static struct clock_rate read_both(void) {
  struct clock_rate best = {0};
  uint64_t least_spread = UINT64_MAX;
  for (int attempt = 0; attempt < READING_ATTEMPTS; attempt++) {
    uint64_t before = clock_counter(), nanoseconds = monotonic_ns();
    uint64_t spread = clock_counter() - before;
    if (spread >= least_spread) continue;
    least_spread = spread;
    best = (struct clock_rate){before + spread / 2, nanoseconds};
  }
  return best;
}

void clock_start(void) {
  clock_is_counter = kernel_trusts_counter();
  first_reading = clock_is_counter ? read_both() : (struct clock_rate){monotonic_ns(), 0};
}

uint64_t clock_now(void) { return clock_is_counter ? clock_counter() : monotonic_ns(); }

uint64_t clock_short_interval(void) { return short_interval; }

struct clock_rate clock_rate(void) {
  if (!clock_is_counter) return (struct clock_rate){1, 1};
  struct clock_rate now = read_both();
  return (struct clock_rate){max_u64(now.ticks - first_reading.ticks, 1),
                             now.nanoseconds - first_reading.nanoseconds};
}

uint64_t clock_ns_since_start(struct clock_rate rate, uint64_t tick) {
  return clock_to_ns(rate, max_u64(tick, first_reading.ticks) - first_reading.ticks);
}
