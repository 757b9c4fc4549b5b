// Ranges that exit leaves end there, not after the exit handlers, and are named in a note.
// FLAGS: -O2
// EXPECT: 1 leave
// EXPECT: 1 handler
// EXPECT: 1 phase
// TIME: 20 150 leave
// TIME: 220 2000 phase
// STDERR: ^Note: still open when the program ended.*: phase, leave$
#include <prof/markers.h>
#include <stdlib.h>

#include "testing.h"

PROF static void handler(void) { sleep_ms(200); }

PROF static void leave(void) {
  sleep_ms(20);
  exit(0);
}

int main(void) {
  atexit(handler);
  print("phase", true);
  leave();
}
