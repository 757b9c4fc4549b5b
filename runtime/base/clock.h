/* The clock, in ticks: the processor's counter where the kernel trusts it, else nanoseconds from
 * clock_gettime. Ticks become time only in a report. Safe on any thread after clock_start. */
#ifndef PROF_BASE_CLOCK_H
#define PROF_BASE_CLOCK_H

#include "base/compiler.h"

extern HIDDEN bool clock_is_counter;

/* Only where clock_is_counter. */
#if defined(PROF_FAKE_CLOCK)
uint64_t clock_counter(void);
#elif defined(__x86_64__)
ALWAYS_INLINE uint64_t clock_counter(void) { return __builtin_ia32_rdtsc(); }
#elif defined(__aarch64__)
ALWAYS_INLINE uint64_t clock_counter(void) {
  uint64_t ticks;
  /* Without the barrier, the processor may read the counter before the work that is being timed. */
  __asm__ volatile("isb\n mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
}
#else
ALWAYS_INLINE uint64_t clock_counter(void) { return 0; }
#endif

void clock_start(void);
uint64_t clock_now(void);

/* In ticks: 0.1 ms, except with the x86 counter, whose rate is not known at the start. There it is
 * 100,000 ticks, or about 0.03 ms at 3 GHz. So it must not be used as a unit of time. */
uint64_t clock_short_interval(void);

/* The clock's rate, as the ticks and the nanoseconds that have passed since clock_start. */
struct clock_rate {
  uint64_t ticks, nanoseconds;
};
struct clock_rate clock_rate(void);

/* 0 for a tick from before the start. */
uint64_t clock_ns_since_start(struct clock_rate rate, uint64_t tick);

/* Rounded once, so that a mean lies between its minimum and its maximum. */
static inline uint64_t clock_mean_ns(struct clock_rate rate, uint64_t ticks, uint64_t count) {
  uint128 divisor = (uint128)rate.ticks * count;
  return (uint64_t)(((uint128)ticks * rate.nanoseconds + divisor / 2) / divisor);
}

static inline uint64_t clock_to_ns(struct clock_rate rate, uint64_t ticks) {
  return clock_mean_ns(rate, ticks, 1);
}

#endif
