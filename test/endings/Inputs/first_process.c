/* Ends as its argument says, as or beside the first process of a namespace. See containers.py. */
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "testing.h"

PROF static void work(void) {}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    int status;
    if (!strcmp(argv[i], "unshare")) REQUIRE(unshare(CLONE_NEWPID) == 0);
    if (!strcmp(argv[i], "work")) work();
    if (!strcmp(argv[i], "fault")) *(volatile int *)sizeof(int) = 0;
    if (!strcmp(argv[i], "raise")) raise(SIGSEGV), raise(SIGTERM);
    if (!strcmp(argv[i], "fork") && fork() != 0 && wait(&status) > 0) return WTERMSIG(status);
    if (!strcmp(argv[i], "terminate")) raise(SIGTERM);
  }
}
