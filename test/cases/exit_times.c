// Ranges that exit leaves end there, not after the exit handlers, and are named in a note.
// FLAGS: -O2
// EXPECT: 1 leave
// EXPECT: 1 handler
// EXPECT: 1 phase
// TIME: 20 leave
// TIME: 20 phase
// EXPECT: 1 until the handler
// TIME: 220 until the handler
// STDERR: ^Note: still open when the program ended.*: phase, leave$
#include <err.h>
#include <prof/markers.h>
#include <stdlib.h>

#include "testing.h"

PROF static void handler(void) {
  has_ended("leave");
  has_ended("phase");
  sleep_ms(200);
  print("until the handler", false);
  has_ended("until the handler");
}

PROF static void leave(void) {
  sleep_ms(20);
  errx(0, "leaving");
}

int main(void) {
  atexit(handler);
  may_begin("until the handler");
  print("until the handler", true);
  may_begin("phase");
  print("phase", true);
  may_begin("leave");
  leave();
}
