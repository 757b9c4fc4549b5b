/* Ranges of 200 ns and more, steady, random and periodic, for the accuracy of adaptive timing. */
#include <stdint.h>
#include <time.h>

#include <prof/markers.h>

#define RANGE PROF_FUNCTION __attribute__((noinline)) static void

static uint64_t state = 1, steps_in_microsecond;

/* Each step waits for the last, so the time does not depend on what runs around it. */
static void take_steps(uint64_t steps) {
  uint64_t value = state;
  while (steps--) {
    value = value * 6364136223846793005u + 1;
    __asm__ volatile("" : "+r"(value));
  }
  state = value;
}

static void work(uint64_t nanoseconds) { take_steps(nanoseconds * steps_in_microsecond / 1000); }

RANGE steady_200_ns(void) { work(200); }
RANGE steady_1000_ns(void) { work(1000); }
RANGE random_200_to_1200_ns(void) { work(200 + (state >> 40) % 1000); }
RANGE slow_every_2nd(long i) { work(i % 2 ? 200 : 800); }
RANGE slow_every_64th(long i) { work(i % 64 ? 200 : 10000); }
RANGE slow_every_1000th(long i) { work(i % 1000 ? 200 : 100000); }

int main(void) {
  enum { CALIBRATION_STEPS = 20000000, ROUNDS = 300000 };
  clock_t start = clock();
  take_steps(CALIBRATION_STEPS);
  steps_in_microsecond = CALIBRATION_STEPS / (uint64_t)(clock() - start);
  for (long i = 0; i < ROUNDS; i++) {
    steady_200_ns();
    if (i % 4 == 0) steady_1000_ns();
    random_200_to_1200_ns();
    slow_every_2nd(i);
    slow_every_64th(i);
    slow_every_1000th(i);
  }
}
