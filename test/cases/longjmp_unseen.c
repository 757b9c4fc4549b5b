// Both ends of the jump are in code built without the plugin. Dead ranges must not pile up, or be
// taken for recursion.
// FLAGS: -O2
// UNMARKED: interpreter.inc.c
// EXPECT: 500000 fails
// EXPECT: 500000 helper
// EXPECT: 500000 fails_too
// EXPECT: 1 script
// NOT: recursion
#include <sys/resource.h>

#include "testing.h"

int protected_call(void (*function)(void));
void raise_error(void);

PROF static void helper(void) { raise_error(); }
PROF static void fails(void) { helper(); }
PROF static void fails_too(void) { raise_error(); }

PROF static int script(void) {
  int failures = 0;
  for (int i = 0; i < 500000; i++) failures += protected_call(fails) + protected_call(fails_too);
  return failures;
}

int main(void) {
  struct rusage before, after;
  getrusage(RUSAGE_SELF, &before);
  int failures = script();
  getrusage(RUSAGE_SELF, &after);
  printf("failures=%d flat=%d\n", failures, after.ru_maxrss - before.ru_maxrss < 8 * 1024);
}
// NO-SANITIZER: address
