#include "process/lifecycle.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/standard_error.h"
#include "config/options.h"
#include "config/run.h"
#include "process/cycle.h"
#include "process/features.h"
#include "process/final_report.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/threads.h"
#include "support/loader.h"
#include "support/own_threads.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): libc's, and declared in no C header */
int __cxa_atexit(void (*handler)(void *), void *argument, void *module);

static void before_fork(void) {
  int saved_errno = errno;
  NOTIFY(before_fork);
  errno = saved_errno;
}

static void begin_child(void) {
  int saved_errno = errno;
  control_begin_process();
  control_reset();
  threads_after_fork();
  own_threads_after_fork();
  standard_error_drop_copy();
  run_after_fork();
  cycle_after_fork();
  final_report_after_fork();
  NOTIFY(after_fork);
  errno = saved_errno;
}

void lifecycle_start(void) {
  static atomic_bool has_started;
  if (!first_time(&has_started)) return;
  int saved_errno = errno;
  control_begin_process();
  standard_error_start();
  options_read(getauxval(AT_SECURE) ? NULL : environ);
  if (options.enable != SWITCH_UNSET)
    control_switch(SWITCH_BY_ENVIRONMENT, options.enable == SWITCH_ON);
  run_start(options.ranks.size ? options.ranks : word_trimmed("0"));
  if (!run_is_chosen()) control_veto(VETO_BY_RANK, true);
  clock_start();
  features_install();
  threads_start();
  loader_start();
  NOTIFY(start);
  pthread_atfork(before_fork, NULL, begin_child);
  at_quick_exit(final_report_on_quick_exit);
  errno = saved_errno;
}

__attribute__((constructor(101))) static void start_on_load(void) { lifecycle_start(); }

static void report_at_exit(void *unused) {
  (void)unused;
  final_report_on_exit();
}

/* The destructors of other libraries may run after this one, and hold ranges. A handler that is
 * registered now runs after them all. */
__attribute__((destructor(101))) static void report_last(void) {
  if (__cxa_atexit(report_at_exit, NULL, NULL) != 0) final_report_on_exit();
}
