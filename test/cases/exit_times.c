// Ranges that exit leaves end there, not after the exit handlers, and are named in a note.
// FLAGS: -O2
// EXPECT: 1 leave
// EXPECT: 1 handler
// EXPECT: 1 phase
// TIME: 20 150 leave
// TIME: 20 150 phase
// EXPECT: 1 until the handler
// TIME: 220 2000 until the handler
// STDERR: ^Note: still open when the program ended.*: phase, leave$
#include <err.h>
#include <prof/markers.h>
#include <stdlib.h>

#include "testing.h"

PROF static void handler(void) {
  sleep_ms(200);
  print("until the handler", false);
}

PROF static void leave(void) {
  sleep_ms(20);
  errx(0, "leaving");
}

int main(void) {
  atexit(handler);
  print("until the handler", true);
  print("phase", true);
  leave();
}
