// Only the longjmp is seen. The range ends there, and the next one in its frame is not its child.
// FLAGS: -O2
// UNMARKED: interpreter.inc.c
// EXPECT: 1 fails
// EXPECT: 1 succeeds
// TIME: 20 fails
// ENV: PROF_REPORT=table,tree
// NOT: ^ +succeeds
#include <setjmp.h>

#include "testing.h"

int protected_call(void (*function)(void));
jmp_buf *current_handler(void);

PROF static void fails(void) {
  sleep_ms(20);
  longjmp(*current_handler(), 1);
}
PROF static void succeeds(void) { sleep_ms(20); }

int main(void) {
  may_begin("fails");
  protected_call(fails);
  has_ended("fails");
  sleep_ms(200);
  return protected_call(succeeds);
}
