#include "fake_clock.h"

#ifndef PROF_FAKE_CLOCK
#define PROF_FAKE_CLOCK
#endif
#include "base/clock.h"

uint64_t fake_now = 1;
bool clock_is_counter = true;

void clock_start(void) {}
uint64_t clock_counter(void) { return fake_now; }
uint64_t clock_now(void) { return fake_now; }
uint64_t clock_short_interval(void) { return 100000; }
struct clock_rate clock_rate(void) { return (struct clock_rate){1, 1}; }
uint64_t clock_ns_since_start(struct clock_rate rate, uint64_t tick) {
  return clock_to_ns(rate, tick);
}
