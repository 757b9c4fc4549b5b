// A fiber that moves to another thread counts there, and so does not race with its first thread.
// RUN: %in-folder
// RUN: %clang %plugin %arg-count=step -O2 -pthread %s -o app
// RUN: ./app && %calls run.json | %exactly
// RUN: %clang %plugin %arg-count=step -O2 -pthread -fPIC -shared %s -o app.so
// RUN: %clang ./app.so -o app && ./app && %calls run.json | %exactly
// RUN: %gcc --count=step gcc -O2 -pthread %s -o app
// RUN: ./app && %calls run.json | %exactly
// RUN: %gcc --count=step gcc -O2 -pthread -fPIC -shared %s -o app.so
// RUN: %clang ./app.so -o app && ./app && %calls run.json | %exactly
// CHECK: step: 60000001
#include <pthread.h>
#include <ucontext.h>

#include "testing.h"

enum { STEPS = 30000000 };
static ucontext_t fiber, first_thread, second_thread;
static pthread_barrier_t start;

// The barrier keeps each count a store of its own.
static inline void step(void) { __asm__ volatile("" ::: "memory"); }

static void run_fiber(void) {
  step();
  swapcontext(&fiber, &first_thread);
  for (int i = 0; i < STEPS; i++) step();
  swapcontext(&fiber, &second_thread);
}

static void *resume_fiber(void *unused) {
  pthread_barrier_wait(&start);
  swapcontext(&second_thread, &fiber);
  return unused;
}

int main(void) {
  static char stack[1 << 18];
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&fiber, run_fiber, 0);
  swapcontext(&first_thread, &fiber);

  pthread_t thread;
  pthread_barrier_init(&start, NULL, 2);
  REQUIRE(pthread_create(&thread, NULL, resume_fiber, NULL) == 0);
  pthread_barrier_wait(&start);
  for (int i = 0; i < STEPS; i++) step();
  pthread_join(thread, NULL);
}
