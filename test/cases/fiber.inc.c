// Starts a ucontext fiber.
#include <ucontext.h>

void start_fiber(ucontext_t *fiber, char *stack, size_t size, void (*run)(void), ucontext_t *then) {
  getcontext(fiber);
  fiber->uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
  fiber->uc_link = then;
  makecontext(fiber, run, 0);
}
