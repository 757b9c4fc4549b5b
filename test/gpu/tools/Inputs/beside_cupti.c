/* Does what its argument says, to show how the profiler and CUPTI treat it. */
#include <dlfcn.h>
#include <prof/hw.h>
#include <prof/prof.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "testing.h"

PROF static void work(void) {}

/* The profiler's CUPTI. */
static void *cupti_function(const char *name) {
  void *cupti = dlopen("libcupti.so.13", RTLD_NOW | RTLD_NOLOAD);
  if (!cupti) cupti = dlopen("libcupti.so.12", RTLD_NOW | RTLD_NOLOAD);
  REQUIRE(cupti);
  return dlsym(cupti, name);
}

static void await_signal(void) {
  sigset_t stop;
  int number;
  sigemptyset(&stop);
  sigaddset(&stop, SIGTERM);
  sigprocmask(SIG_BLOCK, &stop, NULL);
  kill(getpid(), SIGTERM);
  sleep_ms(100);
  REQUIRE(sigwait(&stop, &number) == 0);
}

static void fork_and_wait(void) {
  int status;
  pid_t child = fork();
  if (child == 0) {
    prof_print(stdout, NULL, 0);
    exit(0);
  }
  REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

static void subscribe_second(void) {
  enum { MULTIPLE_SUBSCRIBERS = 39 };
  int (*subscribe)(void **, void (*)(void), void *) = cupti_function("cuptiSubscribe");
  REQUIRE(subscribe(&(void *){0}, work, NULL) == MULTIPLE_SUBSCRIBERS);
}

int main(int argc, char **argv) {
  work();
  for (int i = 1; i < argc; i++) {
    Dl_info library;
    if (strcmp(argv[i], "where") == 0 && dladdr(cupti_function("cuptiSubscribe"), &library))
      puts(library.dli_fname);
    if (strcmp(argv[i], "signal") == 0) await_signal();
    if (strcmp(argv[i], "fork") == 0) fork_and_wait();
    if (strcmp(argv[i], "subscribe") == 0) subscribe_second();
    if (strcmp(argv[i], "finalize") == 0) ((int (*)(void))cupti_function("cuptiFinalize"))();
    if (strcmp(argv[i], "metrics") == 0) REQUIRE(prof_hw_init("work", NULL) != 0);
    if (strcmp(argv[i], "print") == 0) prof_print(stdout, NULL, 0);
    if (strcmp(argv[i], "leave") == 0) pthread_exit(NULL);
  }
}
