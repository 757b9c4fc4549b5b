/* A program that ends as its arguments say; see drawn.py. It prints the same on every run. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "testing.h"

static const char *way, *ender, *handler, *forking;
static int number, threads, steps;
static atomic_int arrivals;
static int *volatile nowhere;
static struct sigaction before;

static int is(const char *choice, const char *name) { return strcmp(choice, name) == 0; }
static void say(const char *line) { REQUIRE(write(STDOUT_FILENO, line, strlen(line)) > 0); }

PROF NO_INLINE static void step(void) { __asm__ volatile(""); }
PROF NO_INLINE static void busy(void) { __asm__ volatile(""); }

static void handle(int caught) {
  if (is(handler, "restore")) signal(caught, SIG_DFL);
  if (is(handler, "chain")) sigaction(caught, &before, NULL);
  if (!is(handler, "return")) raise(caught);
}

static void set_handler(void) {
  struct sigaction action = {.sa_handler = is(handler, "ignore") ? SIG_IGN : handle,
                             .sa_flags = is(handler, "once") ? SA_RESETHAND : 0};
  if (!is(handler, "none")) sigaction(number, &action, &before);
  say(before.sa_handler == SIG_DFL ? "found the default\n" : "found a handler\n");
}

/* It returns only if the program's handler has let it live. */
PROF static void end(void) {
  if (is(ender, "both"))
    for (arrivals++; arrivals < 2;) sched_yield();
  if (is(way, "exit")) exit(3);
  if (is(way, "quick_exit")) quick_exit(4);
  if (is(way, "abort")) abort();
  if (is(way, "fault")) *nowhere = 1;
  if (is(way, "raise")) raise(number);
}

static void *end_on_thread(void *unused) { return end(), unused; }

static void *keep_busy(void *unused) {
  sigset_t all;
  sigfillset(&all);
  if (unused) pthread_sigmask(SIG_BLOCK, &all, NULL);
  for (unsigned calls = 1;; calls++) {
    busy();
    if (calls % 64 == 0) usleep(50);
  }
}

static void run_child(void) {
  pid_t child = fork();
  if (!child) {
    step();
    if (is(forking, "child_exits")) exit(0);
    raise(SIGXCPU);
    _exit(0);
  }
  int status;
  waitpid(child, &status, 0);
  say(WIFSIGNALED(status) ? "the child was killed\n" : "the child exited\n");
}

int main(int argc, char **argv) {
  REQUIRE(argc == 8);
  way = argv[1], ender = argv[2], handler = argv[3], forking = argv[4];
  number = (int)strtol(argv[5], NULL, 10);
  threads = (int)strtol(argv[6], NULL, 10);
  steps = (int)strtol(argv[7], NULL, 10);
  set_handler();
  pthread_t thread;
  for (long i = 0; i < threads; i++) pthread_create(&thread, NULL, keep_busy, (void *)(i % 2));
  if (!is(forking, "no_fork")) run_child();
  for (int i = 0; i < steps; i++) step();
  printf("this line is lost unless the program exits\n");

  /* The signal comes from outside, at any moment of a step or a cycle. */
  if (is(way, "outside")) {
    say("ready\n");
    for (;;) step();
  }
  const int has_worker = !is(ender, "main");
  if (has_worker) pthread_create(&thread, NULL, end_on_thread, NULL);
  if (!is(ender, "worker")) end();
  if (has_worker) pthread_join(thread, NULL);
  say("went on\n");
}
