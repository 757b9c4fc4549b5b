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

NOT_PROFILED static inline double now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* A case calls these just before a range can begin and just after it must have ended, and
 * check_case.py requires the range to fit between them. A stall lengthens both times alike. */
NOT_PROFILED static inline void may_begin(const char *label) {
  fprintf(stderr, "@begin %f %s\n", now_ms(), label);
}

NOT_PROFILED static inline void has_ended(const char *label) {
  fprintf(stderr, "@end %f %s\n", now_ms(), label);
}

/* This replaces has_ended for a range that is still open in the last report. */
NOT_PROFILED static inline void ends_with_process(const char *label) {
  fprintf(stderr, "@end exit %s\n", label);
}

#endif
