/* Records, says so, and then ends or goes on as its argument says. See reports_under_way.py. */
#include <prof/prof.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "testing.h"

static void *echo_and_exit(void *unused) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  char byte;
  if (read(STDIN_FILENO, &byte, 1) == 1 && write(STDOUT_FILENO, "went on\n", 8) == 8) _exit(0);
  return unused;
}

static void *exit_when_told(void *unused) {
  void (*volatile unseen_exit)(int) = exit;
  char byte;
  if (read(STDIN_FILENO, &byte, 1) == 1 && write(STDOUT_FILENO, "exiting\n", 8) == 8)
    unseen_exit(0);
  return unused;
}

static void leave(int number) { _exit(number); }

static void exit_from_signal_stack(void) {
  sigaction(SIGUSR2, &(struct sigaction){.sa_handler = exit, .sa_flags = SA_ONSTACK}, NULL);
  raise(SIGUSR2);
}

int main(int argc, char **argv) {
  const char *way = argv[argc - 1];
  char label[16];
  for (int i = 0; i < 500; i++) {
    snprintf(label, sizeof label, "label%d", i);
    prof_begin(label);
    prof_end(label);
  }
  pthread_t thread;
  if (!strcmp(way, "abort")) pthread_create(&thread, NULL, echo_and_exit, NULL);
  if (!strcmp(way, "two-exits")) pthread_create(&thread, NULL, exit_when_told, NULL);
  if (strstr(way, "handle")) signal(SIGTERM, leave);
  REQUIRE(write(STDOUT_FILENO, "ready\n", 6) == 6);
  if (!strcmp(way, "abort")) abort();
  if (!strcmp(way, "exit-in-signal")) exit_from_signal_stack();
  if (strstr(way, "exit")) return 0;
  if (strstr(way, "print")) prof_print(stderr, NULL, 0);
  prof_step();
  for (;;) pause();
}
