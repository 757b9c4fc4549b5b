/* Dies before any of the runtime's threads has begun its work. See losses.py. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "testing.h"

static atomic_bool is_dying;
static struct start {
  void *(*run)(void *);
  void *argument;
} starts[8], *next_start = starts;

static void *start_late(void *start) {
  do sleep_ms(10);
  while (!is_dying);
  sleep_ms(10);
  return ((struct start *)start)->run(((struct start *)start)->argument);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
  __typeof__(&pthread_create) create = (__typeof__(create))dlsym(RTLD_NEXT, "pthread_create");
  *next_start = (struct start){run, argument};
  return create(thread, attributes, start_late, next_start++);
}

PROF static void work(void) {}

int main(void) {
  work();
  REQUIRE(next_start != starts);
  is_dying = 1;
  raise(SIGTERM);
}
