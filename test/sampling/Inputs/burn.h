/* Uses processor time, however busy the machine is. */
#include <sys/resource.h>

#include "testing.h"

/* Reading the thread's exact clock lets a busy kernel switch threads between ticks, and so the
 * ticks that take samples would miss this one. getrusage does not, and is good to a tick. */
NOT_PROFILED static inline double thread_ms(void) {
  enum { OF_THREAD = 1 }; /* RUSAGE_THREAD, which only _GNU_SOURCE declares */
  struct rusage usage;
  getrusage(OF_THREAD, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3 +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}

/* A macro, so that the samples fall in the function that uses it. */
#define BURN(milliseconds)                                                                         \
  for (double until = thread_ms() + (milliseconds); thread_ms() < until;)                          \
    for (volatile int round = 0; round < 200000; round = round + 1) {}
