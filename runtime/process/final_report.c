#include "process/final_report.h"

#include <stdio.h>

#include "base/standard_error.h"
#include "process/publish.h"
#include "process/schedule.h"
#include "record/control.h"

static _Atomic pid_t reporting_thread;
static atomic_bool is_finished, is_dying;

/* The process ends as soon as this thread returns. So wait for the other thread to finish the
 * report and, if that thread caught a fatal signal, to die by it. */
static void wait_for_other_thread(bool has_signal) {
  struct wait wait = wait_at_most(10L * NS_PER_SECOND);
  while (!(is_finished && (has_signal || !is_dying)) && wait_nap(&wait)) {}
}

static void report_once(const char *signal_name) {
  pid_t self = system_thread_id(), first = 0;
  if (atomic_compare_exchange_strong(&reporting_thread, &first, self)) {
    control_switch(SWITCH_FOR_GOOD, false);
    publish_final(signal_name);
    schedule_explain_silence();
    STORE_RELEASE(is_finished, true);
  } else if (first != self) {
    wait_for_other_thread(signal_name);
  }
}

/* Where both streams go to one place, the table belongs after what the program has printed. */
static void flush_shared_output(void) {
  if (!standard_error_shares_output() || ftrylockfile(stdout) != 0) return;
  fflush_unlocked(stdout);
  funlockfile(stdout);
}

void final_report_on_exit(void) {
  if (!control_is_own_process()) return;
  if (!LOAD_RELAXED(reporting_thread)) flush_shared_output();
  report_once(NULL);
}

void final_report_on_quick_exit(void) {
  if (control_is_own_process()) report_once(NULL);
}

void final_report_on_signal(const char *signal_name) {
  if (!control_is_own_process()) return;
  STORE_RELEASE(is_dying, true);
  standard_error_stop_waiting();
  report_once(signal_name);
}

void final_report_after_fork(void) {
  STORE_RELAXED(reporting_thread, 0);
  STORE_RELAXED(is_finished, false);
  STORE_RELAXED(is_dying, false);
}
