/* Puts the runtime's handler wherever a signal's action is the default and would end the process,
 * and hides that from the code that reports its calls of signal and sigaction. */
#include <errno.h>

#include "config/options.h"
#include "config/run.h"
#include "process/critical.h"
#include "process/ending.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/threads.h"
#include "support/loader.h"

static void on_fatal_signal(int number, siginfo_t *information, void *context);

static bool would_end_process(int number, const siginfo_t *information) {
  /* Code that sees our handler may call it from its own, and expect to go on. */
  signal_handler current = signal_action_of(number).handler;
  if (current && current != on_fatal_signal) return signal_repeats(number);
  /* The first process of a container dies by nothing but a fault. */
  return system_process_id() != 1 || signal_is_fault(number, information);
}

static void on_fatal_signal(int number, siginfo_t *information, void *context) {
  int saved_errno = errno;
  if (would_end_process(number, information)) {
    uint64_t mask = signal_change_mask(SIG_BLOCK, UINT64_MAX);
    ending_by_signal(number, information, context);
    signal_change_mask(SIG_SETMASK, mask | SIGNAL_BIT(number));
  }
  errno = saved_errno;
}

/* In the first process of a container, a handler for a signal that is sent would only cut sleeps
 * short. */
static void handle_if_default(int number) {
  signal_handler current = signal_action_of(number).handler;
  bool is_wanted = this_run.pid != 1 || signal_repeats(number);
  if (current == on_fatal_signal && !is_wanted)
    signal_set_action(number, (struct signal_action){0});
  if (current || !is_wanted) return;
  struct signal_action previous =
      signal_set_action(number, signal_action_for(on_fatal_signal, UINT64_MAX));
  if (previous.handler) signal_set_action(number, previous); /* another thread came in between */
}

/* With SA_RESETHAND the kernel restores the default as it runs the program's handler, which then
 * often raises the signal again. So this one runs in its place. */
static _Atomic signal_handler one_shot_handlers[LAST_SIGNAL + 1];

/* What the program is shown for each. That differs where a sanitizer gives the kernel a handler of
 * its own, which must never reach the program. */
static _Atomic signal_handler shown_handlers[LAST_SIGNAL + 1];

/* The preloaded library reports from under the sanitizer, which then translates by itself. */
static signal_handler handler_to_show(int number, signal_handler of_kernel) {
  struct sigaction shown;
  return !loader_preload && sigaction(number, NULL, &shown) == 0 ? shown.sa_sigaction : of_kernel;
}

/* It passes three arguments to any handler, as the kernel does. */
NOT_SANITIZED static void on_one_shot_signal(int number, siginfo_t *information, void *context) {
  handle_if_default(number);
  one_shot_handlers[number](number, information, context);
}

static void follow_action(int number) {
  struct signal_action action = signal_action_of(number);
  if (signal_action_has_handler(action) && action.flags & SA_RESETHAND &&
      action.handler != on_one_shot_signal) {
    one_shot_handlers[number] = action.handler;
    shown_handlers[number] = handler_to_show(number, action.handler);
    action.handler = on_one_shot_signal;
    signal_set_action(number, action);
  }
  handle_if_default(number);
}

static bool were_set_for_first_process;

static void handle_all_defaults(void) {
  were_set_for_first_process = this_run.pid == 1;
  for (int number = 1; number <= LAST_SIGNAL; number++)
    if (fatal_signal_name(number)) handle_if_default(number);
}

/* The handlers are installed only once recording is on, so that a program that never records is
 * left alone. */
static void install(void) {
  if (critical_own_handler || !control_is_recording()) return;
  critical_own_handler = on_fatal_signal;
  handle_all_defaults();
}

static void after_fork(void) {
  if (critical_own_handler && were_set_for_first_process != (this_run.pid == 1))
    handle_all_defaults();
}

/* A program that is sampled, or that prof run has preloaded into, may have no instrumented module
 * to attach. */
static void start(void) {
  if ((options.sample != SWITCH_ON && !loader_preload) || !control_is_recording()) return;
  threads_attach();
  install();
}

static void *as_program_set_it(void *handler, int number) {
  if ((uintptr_t)handler == (uintptr_t)on_one_shot_signal)
    return (void *)(uintptr_t)shown_handlers[number];
  return (uintptr_t)handler == (uintptr_t)on_fatal_signal ? NULL : handler;
}

static uint64_t event(uint32_t event, uint64_t value) {
  struct prof_abi_signal_call *call = (struct prof_abi_signal_call *)value;
  if (event != PROF_ABI_SIGNAL_ACTION_SET || !critical_own_handler ||
      !fatal_signal_name(call->number))
    return 0;
  call->previous_handler = as_program_set_it(call->previous_handler, call->number);
  struct sigaction *previous = call->previous_action;
  if (previous && previous->sa_sigaction == on_fatal_signal)
    *previous = (struct sigaction){0};
  else if (previous && previous->sa_sigaction == on_one_shot_signal)
    previous->sa_sigaction = shown_handlers[call->number];
  /* A child made by vfork has actions of its own, but shares our memory. */
  if (control_is_own_process()) follow_action(call->number);
  return 0;
}

static void module_attached(struct prof_abi_link *link) {
  (void)link;
  install();
}

static bool is_wanted(void) { return options.signals == SWITCH_ON; }

struct observer fatal_signals_observer = {.is_wanted = is_wanted,
                                          .start = start,
                                          .event = event,
                                          .after_fork = after_fork,
                                          .module_attached = module_attached,
                                          .poll = install};
