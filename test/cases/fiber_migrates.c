// A fiber begins a range on one thread, which then exits, and ends it on another.
// FLAGS: -O2 -pthread
// UNMARKED: fiber.inc.c
// EXPECT: 1 traveller
// EXPECT: 2 resume
// TIME: 40 traveller
// NOT: ^Note
#include <pthread.h>
#include <ucontext.h>

#include "testing.h"

// ThreadSanitizer keeps a call stack for each thread. Unless the fiber has its own, the return of
// `traveller` pops one that it never pushed, and the first call after main writes outside it.
#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#define WITH_TSAN(statement) statement
#endif
#endif
#ifndef WITH_TSAN
#define WITH_TSAN(statement)
#endif

void start_fiber(ucontext_t *fiber, char *stack, size_t size, void (*run)(void), ucontext_t *then);

static ucontext_t scheduler, fiber;
static char stack[64 * 1024];
WITH_TSAN(static void *tsan_fiber;)

PROF static void traveller(void) { swapcontext(&fiber, &scheduler); }

PROF static void *resume(void *unused) {
  WITH_TSAN(void *tsan_thread = __tsan_get_current_fiber();)
  WITH_TSAN(__tsan_switch_to_fiber(tsan_fiber, 0);)
  swapcontext(&scheduler, &fiber);
  WITH_TSAN(__tsan_switch_to_fiber(tsan_thread, 0);)
  return unused;
}

int main(void) {
  start_fiber(&fiber, stack, sizeof stack, traveller, &scheduler);
  WITH_TSAN(tsan_fiber = __tsan_create_fiber(0);)
  pthread_t thread;
  may_begin("traveller");
  REQUIRE(pthread_create(&thread, NULL, resume, NULL) == 0);
  pthread_join(thread, NULL);
  sleep_ms(40);
  resume(NULL);
  has_ended("traveller");
  sleep_ms(200);
}
