// Counts are exact with 8 threads on one function, and when threads exit and others take over.
// RUN: %in-folder
// RUN: %clang %plugin %arg-count='step*' -O2 -pthread %s -o app
// RUN: ./app && %calls run.json | %exactly
// RUN: %gcc --count='step*' gcc -O2 -pthread %s -o app
// RUN: ./app && %calls run.json | %exactly
// RUN: %clang %plugin %arg-count='step*' -O1 -fsanitize=thread -DSTEPS=1000 -pthread %s -o app
// RUN: ./app
// CHECK: step_briefly: 1000
// CHECK: step_together: 40000000
#include <pthread.h>

#include "testing.h"

#ifndef STEPS
#define STEPS 5000000
#endif

enum { THREADS = 8 };
static pthread_barrier_t start;

NO_INLINE static void step_together(void) {}
static void step_briefly(void) {}

static void *run_together(void *unused) {
  pthread_barrier_wait(&start);
  for (int i = 0; i < STEPS; i++) step_together();
  return unused;
}

static void *run_briefly(void *unused) {
  for (int i = 0; i < 5; i++) step_briefly();
  return unused;
}

static void run_threads(void *(*run)(void *)) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) REQUIRE(pthread_create(&threads[i], NULL, run, NULL) == 0);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

int main(void) {
  pthread_barrier_init(&start, NULL, THREADS);
  run_threads(run_together);
  // This is more threads than keep a recorder of their own.
  for (int i = 0; i < 25; i++) run_threads(run_briefly);
}
