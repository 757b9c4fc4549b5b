// Four fibers wait in the same function at once, two on static stacks and two on main's. Each
// takes its wall time: none is dead, and none is a recursive call.
// FLAGS: -O2
// UNMARKED: fiber.inc.c
// EXPECT: 4 task
// EXPECT: 8 wait_turn
// TIME: 240 task
// TIME: 240 wait_turn
// NOT: ^Note
#include <ucontext.h>

#include "testing.h"

enum { FIBERS = 4, STACK_SIZE = 64 * 1024 };

void start_fiber(ucontext_t *fiber, char *stack, size_t size, void (*run)(void), ucontext_t *then);

static ucontext_t scheduler, fibers[FIBERS];
static int current;

PROF static void wait_turn(void) { swapcontext(&fibers[current], &scheduler); }

PROF static void task(void) {
  may_begin("wait_turn");
  wait_turn();
  wait_turn();
  has_ended("wait_turn");
}

int main(void) {
  static char far_stacks[2][STACK_SIZE];
  char near_stacks[2][STACK_SIZE];
  char *stacks[FIBERS] = {near_stacks[1], near_stacks[0], far_stacks[1], far_stacks[0]};
  for (int i = 0; i < FIBERS; i++) start_fiber(&fibers[i], stacks[i], STACK_SIZE, task, &scheduler);
  for (int round = 0; round < 3; round++) {
    if (round) sleep_ms(30);
    for (current = 0; current < FIBERS; current++) {
      if (round == 0) may_begin("task");
      swapcontext(&scheduler, &fibers[current]);
      if (round == 2) has_ended("task");
    }
  }
}
