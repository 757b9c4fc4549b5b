// Enabling, disabling, resets, default=off, schedules and fork apply to counts.
// RUN: %in-folder
// RUN: %clang %plugin %arg-count='call_*' %arg-exclude='*_excluded' -O2 %s -o app %link
// RUN: ./app && %calls run.json | %exactly --check-prefixes=CHECK,ON
// RUN: env PROF_OUTPUT=run-%%p.json ./app > child
// RUN: %calls run-$(cat child).json | %exactly --check-prefix=CHILD
// RUN: %clang %plugin %arg-count='call_*' %arg-exclude='*_excluded' %arg-default=off \
// RUN:   %arg-link=explicit -O0 %s -o app %link
// RUN: ./app && %calls run.json | %exactly
// RUN: %gcc --count='call_*' --exclude='*_excluded' --default=off gcc -O2 %s -o app
// RUN: ./app && %calls run.json | %exactly
// RUN: ./app reset && %calls run.json | %exactly --check-prefix=RESET
// RUN: env PROF_ENABLE=1 PROF_SCHEDULE=wait=1,warmup=1,active=2,repeat=1 ./app steps
// RUN: %calls run.json | %exactly --check-prefix=STEPS
// ON: call_first: 1
// CHECK: call_often: 101
// CHECK: call_range: 1
// CHILD: call_often: 7
// CHILD: call_range: 1
// RESET: call_often: 3
// STEPS: call_often: 1100
#include <prof/prof.h>
#include <string.h>
#include <sys/wait.h>

#include "testing.h"

static void call_first(void) {}
static void call_often(void) {}
static void call_excluded(void) {}
PROF static void call_range(void) {}
NOT_PROFILED static void call_skipped(void) {}

static void repeat(int times) {
  while (times--) call_often();
}

static void switch_and_fork(void) {
  call_first();
  prof_enable();
  repeat(1);
  prof_disable();
  repeat(10);
  prof_disable();
  prof_enable();
  call_range();
  call_excluded();
  call_skipped();
  if (fork() == 0) {
    printf("%d\n", getpid());
    call_range();
    repeat(7);
    return;
  }
  wait(NULL);
  repeat(100);
  prof_disable();
  repeat(1000);
}

static void reset(void) {
  prof_enable();
  repeat(100);
  prof_disable();
  prof_reset();
  prof_enable();
  repeat(10);
  prof_reset();
  repeat(3);
}

static void make_steps(void) {
  for (int times = 1; times <= 10000; times *= 10) {
    repeat(times);
    prof_step();
  }
}

int main(int argc, char **argv) {
  if (argc == 1)
    switch_and_fork();
  else if (strcmp(argv[1], "reset") == 0)
    reset();
  else
    make_steps();
}
