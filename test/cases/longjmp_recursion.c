// A jump out of the inner calls of a recursion leaves the outer one open, and Total holds it once.
// FLAGS: -O2
// EXPECT: 20 descend
// TIME: 60 descend
#include <setjmp.h>

#include "testing.h"

static jmp_buf back;

PROF static void descend(int depth) {
  if (depth == 20 && setjmp(back)) {
    sleep_ms(10);
  } else if (depth > 1) {
    descend(depth - 1);
  } else {
    sleep_ms(50);
    longjmp(back, 1);
  }
}

int main(void) {
  may_begin("descend");
  descend(20);
  has_ended("descend");
}
