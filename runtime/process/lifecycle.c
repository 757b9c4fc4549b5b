#include "process/lifecycle.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/name_clash.h"
#include "base/standard_error.h"
#include "config/options.h"
#include "config/run.h"
#include "process/cycle.h"
#include "process/ending.h"
#include "process/features.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/threads.h"
#include "support/loader.h"
#include "support/own_threads.h"

static void before_fork(void) {
  int saved_errno = errno;
  NOTIFY(before_fork);
  errno = saved_errno;
}

/* It calls no allocator, whose lock another of the fork handlers may have yet to release. */
static void begin_child(void) {
  int saved_errno = errno;
  sigset_t signals; /* a handler must not find the child half begun */
  system_block_signals(&signals);
  wait_set_last_deadline(0);
  control_begin_process();
  control_reset();
  threads_after_fork();
  own_threads_after_fork(STACK_POSITION());
  standard_error_drop_copy();
  name_clash_after_fork();
  run_after_fork();
  cycle_after_fork();
  NOTIFY(after_fork);
  system_restore_signals(&signals);
  errno = saved_errno;
}

void lifecycle_start(void) {
  static atomic_bool has_started;
  if (!first_time(&has_started)) return;
  int saved_errno = errno;
  control_begin_process();
  standard_error_start();
  name_clash_start();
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
  at_quick_exit(ending_by_quick_exit);
  errno = saved_errno;
}

__attribute__((constructor(101))) static void start_on_load(void) { lifecycle_start(); }
