/* Takes the calls of libprofpreload.so, and reports at the endings that only it can see. */
#include "base/standard_error.h"
#include "config/options.h"
#include "process/cycle.h"
#include "process/ending.h"
#include "process/publish.h"
#include "record/control.h"
#include "record/observer.h"
#include "support/loader.h"
#include "support/own_threads.h"

static bool is_replaced;

static void start(void) {
  if (!loader_preload) return;
  if (loader_preload->notify) loader_preload->notify(PRELOAD_RUNTIME_REPLACED, 0);
  loader_preload->notify = prof_abi_notify;
  /* With no report to print, the copy would only hold pipes open, and take a shell's descriptor. */
  if (!options.report.parts) standard_error_drop_copy();
}

static uint64_t event(uint32_t event, uint64_t value) {
  (void)value;
  if (event < PRELOAD_EXITING_AT_ONCE || !control_is_own_process()) return 0;
  if (event == PRELOAD_EXITING_AT_ONCE) ending_by_quick_exit();
  if (event == PRELOAD_BEFORE_EXEC) publish_before_exec();
  if (event == PRELOAD_EXEC_FAILED) publish_undo_exec();
  if (event == PRELOAD_FORKED) own_threads_start_deferred();
  if (event == PRELOAD_RUNTIME_REPLACED) {
    cycle.is_last = true;
    is_replaced = true;
  }
  return 0;
}

static void after_fork(void) { cycle.is_last = is_replaced; }

struct observer preloaded_observer = {.start = start, .event = event, .after_fork = after_fork};
