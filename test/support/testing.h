/* What the test programs share. */
#ifndef TESTING_H
#define TESTING_H

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define PROF __attribute__((annotate("prof")))
#define NOT_PROFILED __attribute__((annotate("prof.skip")))
#define NO_INLINE __attribute__((noinline))

/* Unlike assert, it is never compiled away, and it raises no signal. */
#define REQUIRE(condition)                                                                         \
  ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), _exit(99)))

NOT_PROFILED static inline void sleep_ms(long milliseconds) {
  struct timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000};
  while (nanosleep(&left, &left) != 0) {}
}

#endif
