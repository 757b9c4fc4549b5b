#include "process/final_report.h"

#include <stdio.h>

#include "base/standard_error.h"
#include "base/system.h"
#include "config/options.h"
#include "process/publish.h"
#include "record/control.h"

enum { PATIENCE_NAPS = 10 * SYSTEM_NAPS_PER_SECOND };

static _Atomic pid_t reporting_thread;
static atomic_bool is_finished, is_dying;

/* The process ends when this thread goes on, so let the other finish, or deliver its signal. */
static void wait_for_other_thread(bool has_signal) {
  for (unsigned attempt = 0; attempt < PATIENCE_NAPS; attempt++) {
    if (LOAD_ACQUIRE(is_finished) && (has_signal || !LOAD_ACQUIRE(is_dying))) return;
    system_nap(attempt);
  }
}

static void report_once(const char *signal_name) {
  pid_t self = system_thread_id(), first = 0;
  if (atomic_compare_exchange_strong(&reporting_thread, &first, self)) {
    control_switch(SWITCH_FOR_GOOD, false);
    publish_final(signal_name);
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

void final_report_begin_child(void) {
  STORE_RELAXED(reporting_thread, 0);
  STORE_RELAXED(is_finished, false);
  STORE_RELAXED(is_dying, false);
}
