#include "base/raw_signals.h"

#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#if defined(__x86_64__)
/* A handler returns here. Debuggers and unwinders know these very instructions. */
enum { HAS_RESTORER = 0x04000000 };
HIDDEN void signal_return(void);
__asm__(".pushsection .text\n nop\n signal_return: movq $15, %rax\n syscall\n .popsection");
#else
enum { HAS_RESTORER = 0 };
static void (*const signal_return)(void) = NULL;
#endif

const char *fatal_signal_name(int number) {
#define NAME(signal) [signal] = #signal
  static const char names[CANCEL_SIGNAL][sizeof "SIGSTKFLT"] = {
      NAME(SIGHUP),  NAME(SIGINT),    NAME(SIGQUIT), NAME(SIGILL),  NAME(SIGTRAP),   NAME(SIGABRT),
      NAME(SIGBUS),  NAME(SIGFPE),    NAME(SIGUSR1), NAME(SIGSEGV), NAME(SIGUSR2),   NAME(SIGPIPE),
      NAME(SIGALRM), NAME(SIGTERM),   NAME(SIGXCPU), NAME(SIGXFSZ), NAME(SIGSTKFLT), NAME(SIGPROF),
      NAME(SIGIO),   NAME(SIGVTALRM), NAME(SIGPWR),  NAME(SIGSYS)};
  if (number > SETXID_SIGNAL && number <= LAST_SIGNAL) return "a real-time signal";
  return number > 0 && number < CANCEL_SIGNAL && *names[number] ? names[number] : NULL;
}

struct signal_action signal_action_for(signal_handler handler, uint64_t mask) {
  return (struct signal_action){handler, SA_SIGINFO | SA_RESTART | SA_ONSTACK | HAS_RESTORER,
                                signal_return, mask};
}

struct signal_action signal_action_of(int number) {
  struct signal_action action = {0};
  syscall(SYS_rt_sigaction, number, NULL, &action, sizeof action.mask);
  return action;
}

struct signal_action signal_set_action(int number, struct signal_action action) {
  struct signal_action previous = {0};
  syscall(SYS_rt_sigaction, number, &action, &previous, sizeof action.mask);
  return previous;
}

uint64_t signal_change_mask(int how, uint64_t signals) {
  uint64_t previous = 0;
  syscall(SYS_rt_sigprocmask, how, &signals, &previous, sizeof signals);
  return previous;
}

uint64_t signal_pending(void) {
  uint64_t pending = 0;
  syscall(SYS_rt_sigpending, &pending, sizeof pending);
  return pending;
}

NOT_SANITIZED void signal_block_on_return(void *context, int number) {
  *(uint64_t *)&((ucontext_t *)context)->uc_sigmask |= SIGNAL_BIT(number);
}

void signal_raise(int number) {
  syscall(SYS_tgkill, syscall(SYS_getpid), syscall(SYS_gettid), number);
}
