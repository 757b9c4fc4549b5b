/* libc's functions refuse this signal, and a sanitizer's would defer it, so these are system calls.
 */
#include "features/sampling/signal.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef void (*signal_handler)(int number, siginfo_t *information, void *context);

struct kernel_action {
  signal_handler handler;
  unsigned long flags;
  void (*restorer)(void);
  uint64_t mask;
};

#if defined(__x86_64__)
/* A handler returns here. Debuggers and unwinders know these very instructions. */
enum { HAS_RESTORER = 0x04000000 };
HIDDEN void signal_return(void);
__asm__(".pushsection .text\n nop\n signal_return: movq $15, %rax\n syscall\n .popsection");
#else
enum { HAS_RESTORER = 0 };
static void (*const signal_return)(void) = NULL;
#endif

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

static signal_handler current_handler(void) {
  struct kernel_action action = {0};
  syscall(SYS_rt_sigaction, SAMPLING_SIGNAL, NULL, &action, sizeof action.mask);
  return (uintptr_t)action.handler > (uintptr_t)SIG_IGN ? action.handler : NULL;
}

bool signal_is_installed(void) { return current_handler() == on_signal; }

bool signal_install(void (*handler)(void *value, const ucontext_t *context)) {
  signal_handler current = current_handler();
  if (current == on_signal) return true;
  timer_handler = handler;
  libcs_handler = current;
  struct kernel_action action = {on_signal, SA_SIGINFO | SA_RESTART | SA_ONSTACK | HAS_RESTORER,
                                 signal_return, UINT64_MAX};
  uint64_t own = UINT64_C(1) << (SAMPLING_SIGNAL - 1);
  return syscall(SYS_rt_sigaction, SAMPLING_SIGNAL, &action, NULL, sizeof own) == 0 &&
         syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &own, NULL, sizeof own) == 0;
}
