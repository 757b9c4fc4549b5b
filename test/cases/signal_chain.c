// A handler does whatever was set before it. It must find the default action there, and setting
// that again must bring the report back.
// FLAGS: -O2
// EXPECT: 1 work
// EXIT: SIGTERM
#include <signal.h>

#include "testing.h"

static struct sigaction before;

static void tidy_up(int number) {
  REQUIRE(before.sa_handler == SIG_DFL);
  REQUIRE(signal(number, SIG_DFL) == tidy_up);
  REQUIRE(signal(number, SIG_DFL) == SIG_DFL);
  raise(number);
}

PROF void work(void) { raise(SIGTERM); }

int main(void) {
  sigaction(SIGTERM, &(struct sigaction){.sa_handler = tidy_up, .sa_flags = 0}, &before);
  work();
  puts("survived");
}
