// usage: timeline [ENDING]. Something of everything that a trace shows, and then that ending.
#include <fcntl.h>
#include <prof/markers.h>
#include <prof/prof.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "testing.h"

static jmp_buf back;

PROF static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
PROF static void jumps(void) { longjmp(back, 1); }
PROF static void opens_marker(void) { print("outlives", true); }
PROF static void tiny(void) {}
PROF static void in_child(void) {}

PROF static void *worker(void *unused) {
  fib(15);
  prctl(PR_SET_NAME, "a \"helper\"");
  return unused;
}

PROF static void everything(void) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, worker, NULL) == 0);
  prof_span span = prof_span_begin("span");
  print("first", true);
  print("second", true);
  sleep_ms(2);
  print("first", false);
  print("second", false);
  opens_marker();
  fib(12);
  print("outlives", false);
  if (!setjmp(back)) jumps();
  prof_begin("odd \"\\\n\xff");
  prof_end("odd \"\\\n\xff");
  prof_span_end(span);
  pthread_join(thread, NULL);
  prof_step();
}

static void *outlive_main(void *unused) {
  sleep_ms(300);
  puts("last");
  return unused;
}

PROF static void ending(const char *how) {
  long ranges = strtol(how, NULL, 10);
  if (!strcmp(how, "full")) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000000, 1000000});
    ranges = 20000;
  }
  while (ranges--) tiny();
  while (!strcmp(how, "endless")) {
    fib(8);
    sleep_ms(1);
  }
  if (!strcmp(how, "crash")) raise(SIGSEGV);
  if (!strcmp(how, "memory")) {
    prof_allocated(PROF_MEMORY_DEVICE, 4096);
    prof_freed(PROF_MEMORY_DEVICE, 1024);
  }
  if (!strcmp(how, "fork")) {
    if (fork() == 0)
      in_child();
    else if (fork() == 0)
      exit(0);
    while (wait(NULL) > 0) {}
  }
  if (!strcmp(how, "daemon")) {
    closefrom(3);
    REQUIRE(open("data", O_WRONLY | O_CREAT, 0666) == 3 && chdir("/") == 0);
    sleep_ms(300);
    REQUIRE(dup(3) == 4);
  }
  if (!strcmp(how, "pthread_exit")) {
    REQUIRE(pthread_create(&(pthread_t){0}, NULL, outlive_main, NULL) == 0);
    pthread_exit(NULL);
  }
}

int main(int argc, char **argv) {
  everything();
  if (argc > 1) ending(argv[1]);
}
