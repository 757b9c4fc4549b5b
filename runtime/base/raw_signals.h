/* Signal actions and masks, by system calls. libc's functions refuse the two signals that it keeps
 * for itself, and a sanitizer's would put off our handlers. Safe on any thread and in signal
 * handlers; may set errno. */
#ifndef PROF_BASE_RAW_SIGNALS_H
#define PROF_BASE_RAW_SIGNALS_H

#include <signal.h>

#include "base/compiler.h"

/* glibc cancels a thread with the first, and has all threads change their user id with the second.
 * It lets no program block or handle them. */
enum { CANCEL_SIGNAL = 32, SETXID_SIGNAL = 33, LAST_SIGNAL = 64 };

#define SIGNAL_BIT(number) (UINT64_C(1) << ((number) - 1))

/* The signals that an instruction raises. Blocking one only makes it kill at once. */
#define FAULT_SIGNALS                                                                              \
  (SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGFPE) | SIGNAL_BIT(SIGILL) |            \
   SIGNAL_BIT(SIGTRAP) | SIGNAL_BIT(SIGSYS))

/* Whether returning from the signal's handler runs the instruction that raised it again. */
static inline bool signal_repeats(int number) {
  return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL;
}

/* Whether an instruction raised it, and not a call such as kill. */
static inline bool signal_is_fault(int number, const siginfo_t *information) {
  return signal_repeats(number) && information->si_code > 0;
}

/* NULL for a signal that cannot be caught, or whose default action does not end the process. */
const char *fatal_signal_name(int number);

typedef void (*signal_handler)(int number, siginfo_t *information, void *context);

/* The kernel's layout. All zeros is the default action. */
struct signal_action {
  signal_handler handler;
  unsigned long flags;
  void (*restorer)(void);
  uint64_t mask;
};

/* An action that runs on the signal stack, with the signals of `mask` blocked. */
struct signal_action signal_action_for(signal_handler handler, uint64_t mask);

static inline bool signal_action_has_handler(struct signal_action action) {
  return (uintptr_t)action.handler > (uintptr_t)SIG_IGN;
}

struct signal_action signal_action_of(int number);

/* Returns the action that it replaced. */
struct signal_action signal_set_action(int number, struct signal_action action);

/* `how` is SIG_BLOCK, SIG_UNBLOCK or SIG_SETMASK. Returns the earlier mask. */
uint64_t signal_change_mask(int how, uint64_t signals);
uint64_t signal_pending(void);

/* Keeps a signal blocked when the handler that got this context has returned. */
void signal_block_on_return(void *context, int number);

void signal_raise(int number);

#endif
