// A child of vfork shares the runtime's memory. Its death by a signal must not use up the report.
// FLAGS: -O2
// EXPECT: 2 work
// NOT: SIGTERM
#include <signal.h>
#include <sys/wait.h>

#include "testing.h"

PROF static void work(void) {}

int main(void) {
  work();
  pid_t child = vfork();
  if (child == 0) _exit(kill(getpid(), SIGTERM));
  int status;
  waitpid(child, &status, 0);
  work();
  printf("signal=%d\n", WTERMSIG(status));
}
