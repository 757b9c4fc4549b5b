// Adaptive timing skips calls of a hot and tiny range. Counts stay exact, the estimate fits in its
// caller, and no slow range inside an untimed call is missed.
// FLAGS: -O2 -lprofrt
// ENV: PROF_TIMING=adaptive
// EXPECT: 1 caller
// EXPECT: 200000-1000000000 tiny
// EXPECT: 10 slow
// TIME: 0 tiny
// TIME: 50 slow
// TIME: 50 caller
// STDERR: ^tiny +\d+ +~
// NOT: ^(caller|slow) .*~
// STDOUT: every call counts
// Under ThreadSanitizer a call may cost too much to count as tiny.
// NO-SANITIZER: thread
#include <prof/prof.h>
#include <stdbool.h>
#include <string.h>

#include "testing.h"

enum { CALLS_IN_ROUND = 100000, SLOW_CALLS = 10, MOST_CALLS = 10000000 };

static uint64_t calls;

PROF static void slow(void) { sleep_ms(5); }

PROF NO_INLINE static void tiny(bool is_slow) {
  calls++;
  if (!is_slow) return;
  may_begin("slow");
  slow();
  has_ended("slow");
}

static bool is_estimated(const char *label) {
  char text[1024] = "";
  FILE *stream = fmemopen(text, sizeof text - 1, "w");
  REQUIRE(stream);
  prof_print(stream, label, 0);
  fclose(stream);
  return strchr(text, '~');
}

PROF static void caller(void) {
  // A stall makes the calls seem long for a while, so no fixed count is sure to start sampling.
  do {
    REQUIRE(calls < MOST_CALLS);
    for (int i = 0; i < CALLS_IN_ROUND; i++) tiny(false);
  } while (!is_estimated("tiny"));
  for (int i = 1; i <= CALLS_IN_ROUND; i++) tiny(i % (CALLS_IN_ROUND / SLOW_CALLS) == 0);
}

int main(void) {
  may_begin("caller");
  may_begin("tiny");
  caller();
  has_ended("tiny");
  has_ended("caller");
  struct prof_stats stats = {.size = sizeof stats};
  REQUIRE(prof_query("tiny", &stats) == 0 && stats.count == calls);
  puts("every call counts");
}
