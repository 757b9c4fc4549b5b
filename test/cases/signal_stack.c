// A handler with ranges runs on an alternate stack that lies above its thread's own.
// FLAGS: -O2 -pthread
// EXPECT: 1 interrupted
// EXPECT: 3 handler
// EXPECT: 3 later
// ENV: PROF_REPORT=table,tree
// STDERR: ^interrupted .*\n  handler +3 .*\n  later +3
#include <pthread.h>
#include <signal.h>

#include "testing.h"

enum { STACK_SIZE = 64 * 1024 };

PROF static void handler(int number) { sleep_ms(number == SIGUSR1); }
PROF static void later(void) { sleep_ms(1); }

PROF static void *interrupted(void *stack) {
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = STACK_SIZE}, NULL);
  for (int i = 0; i < 3; i++) {
    raise(SIGUSR1);
    later();
  }
  return NULL;
}

int main(void) {
  char stack[STACK_SIZE];
  pthread_t thread;
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
  REQUIRE(pthread_create(&thread, NULL, interrupted, stack) == 0);
  pthread_join(thread, NULL);
}
// NO-SANITIZER: address
