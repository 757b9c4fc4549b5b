/* Ways in which a program can surprise a measurement. The argument names one. */
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>

#include <prof/hw.h>

#include "device.h"

#define EIGHT_PASSES "sm__throughput.avg.pct_of_peak_sustained_elapsed"

static int replay(void) {
  int passes = 0;
  do {
    prof_hw_begin_pass();
    passes++;
    prof_hw_end_pass();
  } while (!prof_hw_all_passes_submitted());
  return passes;
}

static void finish_well(void) { REQUIRE(replay() == 8 && prof_hw_finalize(NULL) == 0); }

/* The failure must leave CUPTI fit for another measurement. */
static void finish_badly(FILE *out, int error) {
  REQUIRE(prof_hw_finalize(out) == error && prof_hw_all_passes_submitted());
  REQUIRE(prof_hw_init("again", EIGHT_PASSES) == 0);
  finish_well();
}

static void begin_twice(void) {
  prof_hw_begin_pass();
  REQUIRE(replay() == 1);
  finish_badly(NULL, EINVAL);
}

static void end_only(void) {
  prof_hw_end_pass();
  REQUIRE(prof_hw_all_passes_submitted());
  finish_badly(NULL, EINVAL);
}

static void too_few_passes(void) {
  prof_hw_begin_pass();
  prof_hw_end_pass();
  finish_badly(NULL, EINVAL);
}

static void bad_stream(void) {
  replay();
  finish_badly(fopen("/dev/null", "r"), EIO);
}

static void extra_pass(void) {
  REQUIRE(replay() == 8);
  REQUIRE(replay() == 1 && prof_hw_finalize(NULL) == 0 && prof_hw_finalize(NULL) == ECANCELED);
}

static void *intrude(void *unused) {
  REQUIRE(prof_hw_init("intruder", NULL) == EBUSY);
  REQUIRE(replay() == 1 && prof_hw_finalize(NULL) == ECANCELED);
  return unused;
}

static void other_threads(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, intrude, NULL);
  REQUIRE(replay() == 8);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
  REQUIRE(prof_hw_finalize(NULL) == 0);
}

static void other_device(void) {
  CUcontext other = use_device(1).context, current;
  finish_well();
  CUDA(cuCtxGetCurrent(&current));
  REQUIRE(current == other);
}

static void forked(void) {
  if (fork() == 0) {
    REQUIRE(replay() == 1 && prof_hw_finalize(NULL) == ECANCELED);
    REQUIRE(prof_hw_init("child", NULL) == ENODEV);
    _exit(0);
  }
  int status;
  REQUIRE(wait(&status) > 0 && status == 0);
  finish_well();
}

static void reset(void) {
  CUDA(cuDevicePrimaryCtxReset(0));
  REQUIRE(replay() == 1 && prof_hw_finalize(NULL) == ENODEV);
}

static void bad_arguments(void) {
  finish_well();
  REQUIRE(prof_hw_init(NULL, NULL) == EINVAL && prof_hw_init("empty", " , ") == EINVAL);
}

static void left_open(void) { prof_hw_begin_pass(); }

#define BEHAVIOUR(name) {#name, name}
static const struct {
  const char *name;
  void (*run)(void);
} behaviours[] = {BEHAVIOUR(begin_twice),   BEHAVIOUR(end_only),   BEHAVIOUR(too_few_passes),
                  BEHAVIOUR(bad_stream),    BEHAVIOUR(extra_pass), BEHAVIOUR(other_threads),
                  BEHAVIOUR(other_device),  BEHAVIOUR(forked),     BEHAVIOUR(reset),
                  BEHAVIOUR(bad_arguments), BEHAVIOUR(left_open)};

int main(int count, char **arguments) {
  REQUIRE(count == 2);
  use_device(0);
  char label[] = "work";
  REQUIRE(prof_hw_init(label, EIGHT_PASSES) == 0);
  label[0] = 'f';
  for (size_t i = 0; i < sizeof behaviours / sizeof *behaviours; i++) {
    if (strcmp(arguments[1], behaviours[i].name) != 0) continue;
    behaviours[i].run();
    return 0;
  }
  return 1;
}
