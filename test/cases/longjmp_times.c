// Ranges that a longjmp leaves end at the jump, not at the next event, and are named in a note.
// FLAGS: -O2
// EXPECT: 1 outer
// EXPECT: 1 middle
// EXPECT: 1 inner
// TIME: 220 outer
// TIME: 20 middle
// TIME: 20 inner
// STDERR: ^Note: left without an end.*: middle, inner$
#include <setjmp.h>

#include "testing.h"

static jmp_buf back;

PROF static void inner(void) {
  sleep_ms(20);
  longjmp(back, 1);
}
PROF static void middle(void) { inner(); }

static void unmarked_catcher(void) {
  may_begin("middle");
  may_begin("inner");
  if (!setjmp(back)) middle();
  has_ended("inner");
  has_ended("middle");
  sleep_ms(200);
}
PROF static void outer(void) { unmarked_catcher(); }

int main(void) {
  may_begin("outer");
  outer();
  has_ended("outer");
}
