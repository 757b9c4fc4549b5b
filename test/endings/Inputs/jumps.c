/* Leaves the runtime at random moments, and then requires the schedule to go on. See held.py. */
#include <prof/metrics.h>
#include <prof/prof.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "testing.h"

enum { ROUNDS = 60, STEPS_IN_CYCLE = 4, CALM_CYCLES = 5 };

static sigjmp_buf place;
static atomic_int cycles, has_started, leaves_callback;
static prof_metrics *metrics;

PROF NO_INLINE static void step(void) { prof_metrics_enter(metrics); }

static void jump(int number) { siglongjmp(place, number); }

static void on_cycle(uint64_t number, void *unused) {
  (void)number, (void)unused;
  cycles++;
  int way = atomic_exchange(&leaves_callback, 0);
  if (way == 'j') jump(1);
  if (way == 'x') pthread_exit(NULL);
}

static int ignore_record(const struct prof_record *record, void *unused) {
  return (void)record, (void)unused, 0;
}

static void *step_for_ever(void *unused) {
  /* NOLINTNEXTLINE(cert-pos47-c): this is what is tested */
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  for (has_started = 1;;) step();
  return unused;
}

static void *require_cycles(void *unused) {
  step();
  int before = cycles;
  for (int i = 0; i < CALM_CYCLES * STEPS_IN_CYCLE; i++) step();
  REQUIRE(cycles - before == CALM_CYCLES);
  return unused;
}

static pthread_t start_stepper(void) {
  pthread_t thread;
  has_started = 0;
  REQUIRE(pthread_create(&thread, NULL, step_for_ever, NULL) == 0);
  while (!has_started) sched_yield();
  return thread;
}

static void leave_runtime(const char *way, int round) {
  if (!strcmp(way, "jump") || !strcmp(way, "callback-jump")) {
    if (sigsetjmp(place, 1)) return;
    if (!strcmp(way, "jump"))
      ualarm(50 + 7 * round, 0);
    else
      leaves_callback = 'j';
    for (;;) step();
  }
  if (!strcmp(way, "callback-exit")) leaves_callback = 'x';
  pthread_t thread = start_stepper();
  usleep(7 * round);
  if (!strcmp(way, "fork")) {
    if (fork() == 0) {
      require_cycles(NULL);
      _exit(0);
    }
    int status;
    REQUIRE(wait(&status) > 0 && status == 0);
  }
  if (strcmp(way, "callback-exit") != 0) pthread_cancel(thread);
  pthread_join(thread, NULL);
}

int main(int argc, char **argv) {
  metrics = prof_metrics_new(ignore_record, NULL);
  prof_set_cycle_callback(on_cycle, NULL);
  signal(SIGALRM, jump);
  for (int round = 0; round < ROUNDS; round++) {
    leave_runtime(argv[argc - 1], round);
    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, require_cycles, NULL) == 0);
    pthread_join(other, NULL);
  }
}
