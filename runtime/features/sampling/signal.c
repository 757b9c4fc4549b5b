#include "features/sampling/signal.h"

#include <errno.h>

static void (*timer_handler)(void *value, const ucontext_t *context);
static _Atomic signal_handler libcs_handler;

static void on_signal(int number, siginfo_t *information, void *context) {
  int saved_errno = errno;
  signal_handler other = libcs_handler;
  if (information->si_code == SI_TIMER)
    timer_handler(information->si_value.sival_ptr, context);
  else if (other)
    other(number, information, context);
  errno = saved_errno;
}

bool signal_is_installed(void) { return signal_action_of(SAMPLING_SIGNAL).handler == on_signal; }

bool signal_install(void (*handler)(void *value, const ucontext_t *context)) {
  struct signal_action current = signal_action_of(SAMPLING_SIGNAL);
  if (current.handler == on_signal) return true;
  timer_handler = handler;
  libcs_handler = signal_action_has_handler(current) ? current.handler : NULL;
  signal_set_action(SAMPLING_SIGNAL, signal_action_for(on_signal, UINT64_MAX));
  signal_change_mask(SIG_UNBLOCK, SIGNAL_BIT(SAMPLING_SIGNAL));
  return signal_is_installed();
}
