#include "process/lifecycle.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/loader.h"
#include "base/standard_error.h"
#include "config/options.h"
#include "config/run.h"
#include "features/adaptive/adaptive.h"
#include "features/devices/devices.h"
#include "features/gpu_activity/activity.h"
#include "features/nvtx/nvtx.h"
#include "features/trace/trace.h"
#include "features/work/work.h"
#include "process/final_report.h"
#include "process/flush.h"
#include "process/publish.h"
#include "process/schedule.h"
#include "process/signals.h"
#include "record/calls.h"
#include "record/control.h"
#include "record/markers.h"
#include "record/own_threads.h"
#include "record/threads.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): libc's, and declared in no C header */
int __cxa_atexit(void (*handler)(void *), void *argument, void *module);

static _Atomic uint64_t last_reset;

uint64_t lifecycle_last_reset_ns(void) { return clock_ns_since_start(clock_rate(), last_reset); }

void lifecycle_reset(void) {
  last_reset = clock_now();
  control_reset();
  work_reset();
  activity_reset();
  sync_reset();
}

static void before_fork(void) {
  int saved_errno = errno;
  sync_before_fork();
  errno = saved_errno;
}

static void begin_child(void) {
  int saved_errno = errno;
  control_begin_process();
  lifecycle_reset();
  activity_stop_in_child();
  threads_keep_only_caller();
  standard_error_drop_copy();
  sync_after_fork_in_child();
  final_report_begin_child();
  run_begin_child();
  publish_begin_child();
  background_forget_all();
  trace_start();
  schedule_begin_child();
  flush_start();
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
  run_start();
  if (!run_is_chosen()) control_hold(HOLD_BY_RANK, true);
  clock_start();
  control_set_mode(MODE_SLOW_CLOCK, !clock_is_counter);
  threads_start();
  if (options.is_adaptive) estimates_start();
  libraries_start();
  trace_start();
  schedule_start();
  if (run_is_chosen()) activity_start();
  nvtx_start();
  sync_start();
  flush_start();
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

EXPORTED void prof_abi_attach(struct prof_abi_link *link, uint32_t version, uint32_t flags) {
  lifecycle_start();
  if (version != PROF_ABI_VERSION) {
    static atomic_bool warned;
    if (first_time(&warned))
      warn("code built for ABI version %lu runs unprofiled, since this runtime has version %d; "
           "use the runtime of the plugin that built it",
           (unsigned long)version, PROF_ABI_VERSION);
    return;
  }
  int saved_errno = errno;
  if (flags & PROF_ABI_DEFAULT_OFF) control_switch(SWITCH_BY_BUILD, false);
  if (control_is_recording()) {
    signals_install();
    threads_attach();
  }
  bool is_adaptive = LOAD_RELAXED(control_mode) & MODE_ADAPTIVE;
  *link = (struct prof_abi_link){.gate = (const uint32_t *)&control_gate,
                                 .begin = is_adaptive ? calls_begin_adaptively : prof_abi_begin,
                                 .end = is_adaptive ? calls_end_adaptively : prof_abi_end,
                                 .marker = is_adaptive ? markers_mark_adaptively : prof_abi_marker,
                                 .coroutine = prof_abi_coroutine,
                                 .notify = prof_abi_notify};
  errno = saved_errno;
}
