/* Uses processor time, however busy the machine is. */
#include "testing.h"

NOT_PROFILED static inline double thread_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* A macro, so that the samples fall in the function that uses it. */
#define BURN(milliseconds)                                                                         \
  for (double until = thread_ms() + (milliseconds); thread_ms() < until;)                          \
    for (volatile int round = 0; round < 200000; round = round + 1) {}
