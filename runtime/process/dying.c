#include "process/dying.h"

#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/raw_signals.h"
#include "base/wait.h"
#include "record/recorder.h"
#include "support/own_threads.h"

enum { DEADLINE_MS = 2500, KILL_AFTER_MS = 4000, STOPS_AT_A_TIME = 16 };
enum { SHELL_STATUS_OF_SIGNALS = 128 };

static atomic_int fatal_signal, kill_timer = -1, spared_thread;

/* It is one of two that the runtime never blocks, and must differ from the fatal one. */
NOT_SANITIZED static int deadline_signal(void) { return fatal_signal == SIGSYS ? SIGTRAP : SIGSYS; }

void dying_admit_deadline(void) { signal_change_mask(SIG_UNBLOCK, SIGNAL_BIT(deadline_signal())); }

/* The kernel drops a signal that the first process of a container raises. That process dies only
 * when its instruction faults again, so this thread must not be stopped before it gets there. */
void dying_finish(int number, bool on_return) {
  syscall(SYS_timer_delete, kill_timer); /* it would cut a long core dump short */
  spared_thread = system_thread_id();
  signal_set_action(number, (struct signal_action){0});
  signal_raise(number);
  if (on_return) return;
  signal_change_mask(SIG_UNBLOCK, SIGNAL_BIT(number));
  if (system_process_id() == 1) syscall(SYS_exit_group, SHELL_STATUS_OF_SIGNALS + number);
}

static void on_deadline(int number, siginfo_t *information, void *context) {
  (void)number, (void)context;
  if (information->si_code == SI_TIMER) dying_finish(fatal_signal, false);
}

static int start_timer(int number, long milliseconds) {
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = number};
  struct itimerspec once = {.it_value = {milliseconds / 1000, milliseconds % 1000 * NS_PER_MS}};
  int id = -1;
  if (syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &id) == 0)
    syscall(SYS_timer_settime, id, 0, &once, NULL);
  return id;
}

/* SIGKILL is for a thread that runs no handler, as when it waits for a file server. */
void dying_set_deadline(int number) {
  fatal_signal = number;
  wait_set_last_deadline((uint64_t)DEADLINE_MS * NS_PER_MS);
  struct signal_action action = signal_action_for(on_deadline, UINT64_MAX);
  action.flags &= ~SA_ONSTACK; /* the report has left that stack, and will return to it */
  signal_set_action(deadline_signal(), action);
  start_timer(deadline_signal(), DEADLINE_MS);
  kill_timer = start_timer(SIGKILL, KILL_AFTER_MS);
}

/* The report must not wait for a range that this thread has half begun or ended. */
NOT_SANITIZED void dying_wait(void) {
  if (this_thread) __atomic_store_n((bool *)&this_thread->is_stalled, true, __ATOMIC_RELEASE);
  for (uint64_t mask = ~SIGNAL_BIT(deadline_signal());;)
    syscall(SYS_rt_sigsuspend, &mask, sizeof mask);
}

NOT_SANITIZED static void send_stop(void) { syscall(SYS_kill, syscall(SYS_getpid), SETXID_SIGNAL); }

NOT_SANITIZED static void on_stop(int number, siginfo_t *information, void *context) {
  (void)information;
  int saved_errno = errno;
  send_stop();
  bool is_ours = this_thread == &no_recorder || own_threads_include_caller();
  if (!is_ours && spared_thread != syscall(SYS_gettid)) dying_wait();
  signal_block_on_return(context, number);
  errno = saved_errno;
}

/* The kernel gives the signal to any thread that does not block it. That thread sends it again, and
 * blocks it for good. So it reaches all of them with no list of threads, which would take /proc and
 * a descriptor. The caller may have a report to make, and a sample comes by the same signal. */
void dying_stop_other_threads(void) {
  spared_thread = system_thread_id();
  signal_set_action(SETXID_SIGNAL, signal_action_for(on_stop, UINT64_MAX));
  for (int i = 0; i < STOPS_AT_A_TIME; i++) send_stop();
}
