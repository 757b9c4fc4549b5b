// A marker that a longjmp leaves ends at the jump, unless its end comes after all.
// FLAGS: -O2
// EXPECT: 5 attempt
// EXPECT: 1 ended later
// TIME: 50 190 attempt
// TIME: 200 2000 ended later
// STDERR: ^Note: left without an end.*: attempt$
// NOT: recursion
#include <prof/markers.h>
#include <setjmp.h>

#include "testing.h"

static jmp_buf back;

static void attempt(int number) {
  print("attempt", true);
  sleep_ms(10);
  if (number == 0) {
    print("ended later", true);
    longjmp(back, 1);
  }
  print("attempt", false);
}

int main(void) {
  if (!setjmp(back)) attempt(0);
  sleep_ms(200);
  for (int i = 1; i < 5; i++) attempt(i);
  print("ended later", false);
}
