// An exception through a C function ends its range where the exception is caught.
// FLAGS: -O2
// LINKED: through_c.inc.c
// EXPECT: 2 call_from_c
// EXPECT: 2 fail
// TIME: 20 call_from_c
// STDERR: ^Note: left without an end.*: call_from_c \(2 calls\)$
#include "testing.h"

extern "C" int call_from_c(void (*function)());

PROF static void fail() {
  sleep_ms(10);
  throw 1;
}

int main() {
  for (int i = 0; i < 2; i++) {
    try {
      may_begin("call_from_c");
      call_from_c(fail);
    } catch (int) {
      has_ended("call_from_c");
      sleep_ms(100);
    }
  }
}
