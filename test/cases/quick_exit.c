// quick_exit runs no destructors, but still gives the table, after the program's own handlers.
// FLAGS: -O2
// EXPECT: 1 leave
// EXPECT: 1 handler
// EXIT: 4
#include <stdlib.h>

#include "testing.h"

PROF static void handler(void) {}
PROF static void leave(void) { quick_exit(4); }

int main(void) {
  at_quick_exit(handler);
  leave();
}
