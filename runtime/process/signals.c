/* Reports when a signal is about to kill the program. */
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/system.h"
#include "config/options.h"
#include "process/final_report.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/threads.h"
#include "support/loader.h"

/* The program's own SA_ONSTACK handlers run here too. Untouched pages cost nothing. */
enum { SIGNAL_STACK_SIZE = 256 * 1024, GUARD_SIZE = 64 * 1024 };

static const struct fatal_signal {
  const char *name;
  int number;
  bool is_fault; /* returning from its handler would only raise it again */
} fatal_signals[] = {
    {"SIGINT", SIGINT, false},   {"SIGTERM", SIGTERM, false}, {"SIGHUP", SIGHUP, false},
    {"SIGXCPU", SIGXCPU, false}, {"SIGABRT", SIGABRT, false}, {"SIGSEGV", SIGSEGV, true},
    {"SIGBUS", SIGBUS, true},    {"SIGFPE", SIGFPE, true},    {"SIGILL", SIGILL, true},
};

static void die_by(const struct fatal_signal *fatal) {
  /* Not through libc, where libprofpreload.so would put our handler back. */
  uint64_t default_action[4] = {0};
  syscall(SYS_rt_sigaction, fatal->number, default_action, NULL, sizeof(uint64_t));
  syscall(SYS_tgkill, system_process_id(), system_thread_id(), fatal->number);
  /* A fault stays blocked until the handler returns, so that a core dump shows where it was. */
  if (fatal->is_fault) return;
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, fatal->number);
  pthread_sigmask(SIG_UNBLOCK, &one, NULL);
}

static void on_fatal_signal(int number) {
  int saved_errno = errno;
  for (size_t i = 0; i < LENGTH_OF(fatal_signals); i++) {
    const struct fatal_signal *fatal = &fatal_signals[i];
    if (fatal->number != number) continue;
    /* The program's handler may call the one that it replaced, and expect to go on. */
    struct sigaction current;
    bool is_chained = sigaction(number, NULL, &current) == 0 && current.sa_handler != SIG_DFL &&
                      current.sa_handler != on_fatal_signal;
    if (is_chained && !fatal->is_fault) break;
    final_report_on_signal(fatal->name);
    die_by(fatal);
  }
  errno = saved_errno;
}

static void handle_if_default(const struct fatal_signal *fatal) {
  /* The kernel drops the signals that the first process of a container does not handle. */
  if (system_process_id() == 1 && !fatal->is_fault) return;
  int number = fatal->number;
  struct sigaction previous, ours = {.sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK};
  sigfillset(&ours.sa_mask);
  if (sigaction(number, NULL, &previous) != 0 || previous.sa_handler != SIG_DFL) return;
  /* Another thread may have set its own in between. */
  if (sigaction(number, &ours, &previous) == 0 && previous.sa_handler != SIG_DFL)
    sigaction(number, &previous, NULL);
}

/* The handlers are installed only once recording is on, so that a program that never records is
 * left alone. */
static void install(void) {
  static atomic_bool is_installed;
  if (!control_is_recording() || !first_time(&is_installed)) return;
  for (size_t i = 0; i < LENGTH_OF(fatal_signals); i++) handle_if_default(&fatal_signals[i]);
  if (loader_preload) loader_preload->fatal_handler = on_fatal_signal;
}

/* A sampled program may have no instrumented module to attach. */
static void start(void) {
  if (options.sample != SWITCH_ON || !control_is_recording()) return;
  threads_attach();
  install();
}

/* Many programs clean up in a handler, restore the default, and raise the signal again. */
static uint64_t event(uint32_t event, uint64_t number) {
  for (size_t i = 0; event == PRELOAD_DEFAULT_RESTORED && i < LENGTH_OF(fatal_signals); i++)
    if (fatal_signals[i].number == (int)number && control_is_own_process())
      handle_if_default(&fatal_signals[i]);
  return 0;
}

extern HIDDEN struct observer signals_observer;

/* Gives the thread a stack to report on when its own overflows, unless it has one. The recorder's
 * slot keeps the memory for the next thread. */
static void thread_started(struct recorder *thread) {
  void **stack = (void **)SLOT(signals_observer, PER_RECORDER, thread);
  stack_t current;
  if (sigaltstack(NULL, &current) != 0 || !(current.ss_flags & SS_DISABLE)) return;
  if (!*stack) {
    char *pages = system_map(GUARD_SIZE + SIGNAL_STACK_SIZE);
    if (!pages) return;
    syscall(SYS_mprotect, pages, (long)GUARD_SIZE, (long)PROT_NONE);
    *stack = pages + GUARD_SIZE;
  }
  sigaltstack(&(stack_t){.ss_sp = *stack, .ss_size = SIGNAL_STACK_SIZE}, NULL);
}

static void module_attached(struct prof_abi_link *link) {
  (void)link;
  install();
}

static bool is_wanted(void) { return options.signals == SWITCH_ON; }

struct observer signals_observer = {.is_wanted = is_wanted,
                                    .slot_sizes = {[PER_RECORDER] = sizeof(void *)},
                                    .start = start,
                                    .event = event,
                                    .module_attached = module_attached,
                                    .thread_started = thread_started,
                                    .poll = install};
