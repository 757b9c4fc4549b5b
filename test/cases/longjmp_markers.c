// A marker that a longjmp leaves ends at the jump, unless its end comes after all.
// FLAGS: -O2
// EXPECT: 5 attempt
// EXPECT: 1 ended later
// TIME: 50 attempt
// TIME: 200 ended later
// STDERR: ^Note: left without an end.*: attempt$
// NOT: recursion
#include <prof/markers.h>
#include <setjmp.h>

#include "testing.h"

static jmp_buf back;

static void attempt(int number) {
  may_begin("attempt");
  print("attempt", true);
  sleep_ms(10);
  if (number == 0) {
    may_begin("ended later");
    print("ended later", true);
    longjmp(back, 1);
  }
  print("attempt", false);
  has_ended("attempt");
}

int main(void) {
  if (!setjmp(back)) attempt(0);
  has_ended("attempt");
  sleep_ms(200);
  for (int i = 1; i < 5; i++) attempt(i);
  print("ended later", false);
  has_ended("ended later");
}
