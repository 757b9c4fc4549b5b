/* Each argument is a way for a forked child, or for the program itself, to end. See losses.py. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "testing.h"

PROF static void work(void) {}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    if (!strcmp(argv[i], "restart")) execv("/proc/self/exe", argv + i);
    if (!strcmp(argv[i], "work")) work();
    if (!strcmp(argv[i], "end")) _exit(0);
    if (!strcmp(argv[i], "work") || fork() != 0) {
      wait(NULL);
      continue;
    }
    if (!strcmp(argv[i], "spawn")) execl("/proc/self/exe", argv[0], "work", NULL);
    if (strcmp(argv[i], "idle") != 0) work();
    if (!strcmp(argv[i], "exit")) exit(0);
    if (!strcmp(argv[i], "kill")) raise(SIGKILL);
    _exit(0);
  }
}
