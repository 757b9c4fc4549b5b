#include "process/ending.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

#include "base/standard_error.h"
#include "process/critical.h"
#include "process/dying.h"
#include "process/publish.h"
#include "process/reserves.h"
#include "process/schedule.h"
#include "record/control.h"
#include "record/observer.h"
#include "support/loader.h"
#include "support/own_threads.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): libc's and the sanitizers', which no C header has */
int __cxa_atexit(void (*handler)(void *), void *argument, void *module);
__attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)(void));
/* NOLINTEND(bugprone-reserved-identifier) */
#pragma weak dlsym

enum { EXIT_GUARDS = 4, HEAD_START_NS = 200 * NS_PER_MS };

/* Any other cause is a signal's number. */
enum { RUNNING, BY_EXIT = -1, BY_SANITIZER = -2 };

static struct {
  atomic_int cause;                          /* set once */
  _Atomic uintptr_t reporter, first_to_exit; /* each a pthread_t */
  _Atomic uint32_t is_reported;
  atomic_bool has_deadline;
} ending;

static void report(void) {
  control_switch(SWITCH_FOR_GOOD, false);
  publish_final(ending.cause == BY_SANITIZER ? "a sanitizer" : fatal_signal_name(ending.cause));
  schedule_explain_silence();
}

/* Returns when the report has been made, or at once if this call has interrupted it. */
static void report_once(void) {
  critical_enter();
  uintptr_t reporter = 0;
  if (atomic_compare_exchange_strong(&ending.reporter, &reporter, pthread_self())) {
    reserves_call(report);
    ending.is_reported = true;
    wait_wake(&ending.is_reported);
  }
  critical_leave();
  if (reporter == pthread_self()) return;
  for (struct wait wait = wait_at_most(NO_DEADLINE); !ending.is_reported;)
    wait_on(&wait, &ending.is_reported, false);
}

/* Returns whether the cause is the first. */
static bool take_ending(int cause) {
  return atomic_compare_exchange_strong(&ending.cause, &(int){RUNNING}, cause);
}

static bool is_exiting(void) { return ending.cause < RUNNING; }
static bool is_reporter(void) { return ending.reporter == pthread_self(); }

static void end_by_exit(int cause) {
  if (!control_is_own_process() || is_reporter()) return;
  bool is_late = !take_ending(cause) && !ending.is_reported;
  if (!is_exiting()) dying_wait();
  report_once();
  /* Without the report, the first thread would have ended the process by now, with its status. */
  if (is_late) wait_sleep(HEAD_START_NS);
}

void ending_by_quick_exit(void) { end_by_exit(BY_EXIT); }

static void on_exit_of_thread(void *unused) {
  (void)unused;
  ending_by_exit();
}

/* Where both streams go to one place, the table belongs after what the program has printed. */
static void flush_shared_output(void) {
  if (!standard_error_shares_output() || ftrylockfile(stdout) != 0) return;
  fflush_unlocked(stdout);
  funlockfile(stdout);
}

/* Another thread that calls exit ends the process as soon as no handler is left. So each thread
 * that comes here leaves a few, which bring such a thread here too. */
void ending_by_exit(void) {
  if (!control_is_own_process() || ending.is_reported || is_reporter()) return;
  for (int i = 0; i < EXIT_GUARDS; i++) __cxa_atexit(on_exit_of_thread, NULL, NULL);
  if (ending.cause == RUNNING) {
    own_threads_start_deferred();
    flush_shared_output();
  }
  end_by_exit(BY_EXIT);
}

/* The destructors of other libraries may run after this one, and hold ranges. A handler that is
 * registered now runs after them all. */
__attribute__((destructor(101))) static void report_last(void) {
  if (__cxa_atexit(on_exit_of_thread, NULL, NULL) != 0) ending_by_exit();
}

void ending_by_signal(int number, const siginfo_t *information, void *context) {
  if (!control_is_own_process() || (ending.is_reported && is_exiting())) {
    dying_finish(number, signal_repeats(number));
    return;
  }
  bool is_first = take_ending(number);
  int cause = is_exiting() ? number : ending.cause;
  if (first_time(&ending.has_deadline)) dying_set_deadline(cause);
  if (is_first) dying_stop_other_threads();

  /* A critical section is finished first, unless it is what has faulted. */
  if (critical_is_entered() && !signal_is_fault(number, information)) {
    if (is_exiting()) return; /* without the profiler, the process would be gone by now */
    signal_block_on_return(context, number);
    signal_raise(number);
    return;
  }
  if (is_exiting() && !is_reporter()) dying_wait();
  dying_admit_deadline();
  report_once();
  dying_finish(cause, cause == number && signal_repeats(number));
}

static void end_by_sanitizer(void) { end_by_exit(BY_SANITIZER); }

/* gcc's sanitizer of undefined behaviour is a library with a callback of its own. */
static void start(void) {
  if (!__sanitizer_set_death_callback) return;
  __sanitizer_set_death_callback(end_by_sanitizer);
  void *library = loader_state ? loader_open("libubsan.so.1", RTLD_LAZY | RTLD_NOLOAD) : NULL;
  void (*set_callback)(void (*)(void)) = NULL;
  if (library) *(void **)&set_callback = dlsym(library, "__sanitizer_set_death_callback");
  if (set_callback) set_callback(end_by_sanitizer);
}

/* A second thread's exit may find that the first has taken every handler, and so end the process
 * before the report. Its call is the last chance to make one. */
static uint64_t event(uint32_t event, uint64_t value) {
  (void)value;
  uintptr_t first = 0;
  if (event == PROF_ABI_EXITING &&
      !atomic_compare_exchange_strong(&ending.first_to_exit, &first, pthread_self()) &&
      first != pthread_self()) {
    for (struct wait wait = wait_at_most(HEAD_START_NS);
         ending.cause == RUNNING && wait_nap(&wait);) {}
    ending_by_exit();
  }
  return 0;
}

static void after_fork(void) {
  ending.cause = RUNNING;
  ending.reporter = ending.first_to_exit = 0;
  ending.has_deadline = false;
  ending.is_reported = false;
}

struct observer ending_observer = {.start = start, .event = event, .after_fork = after_fork};
