// A fiber begins a range on one thread, which then exits, and ends it on another.
// FLAGS: -O2 -pthread
// UNMARKED: fiber.inc.c
// EXPECT: 1 traveller
// EXPECT: 2 resume
// TIME: 40 190 traveller
// NOT: ^Note
#include <pthread.h>
#include <ucontext.h>

#include "testing.h"

void start_fiber(ucontext_t *fiber, char *stack, size_t size, void (*run)(void), ucontext_t *then);

static ucontext_t scheduler, fiber;
static char stack[64 * 1024];

PROF static void traveller(void) { swapcontext(&fiber, &scheduler); }

PROF static void *resume(void *unused) {
  swapcontext(&scheduler, &fiber);
  return unused;
}

int main(void) {
  start_fiber(&fiber, stack, sizeof stack, traveller, &scheduler);
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, resume, NULL) == 0);
  pthread_join(thread, NULL);
  sleep_ms(40);
  resume(NULL);
  sleep_ms(200);
}
