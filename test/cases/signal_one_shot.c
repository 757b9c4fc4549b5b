// The kernel restores the default action for SA_RESETHAND. This executable has no marks.
// FLAGS: -O2
// LINKED: marked_library.inc.c
// EXPECT: 1 work
// EXIT: SIGUSR1
#include <signal.h>

#include "testing.h"

void work(void);

static void raise_again(int number) { raise(number); }

int main(void) {
  struct sigaction once = {.sa_handler = raise_again, .sa_flags = SA_RESETHAND}, seen;
  sigaction(SIGUSR1, &once, &seen);
  REQUIRE(seen.sa_handler == SIG_DFL);
  sigaction(SIGUSR1, NULL, &seen);
  REQUIRE(seen.sa_handler == raise_again);
  work();
  raise(SIGUSR1);
}
