#include "features/devices/cuda.h"

#include <stdlib.h>

#include "config/options.h"
#include "features/devices/cuda_capture.h"
#include "features/devices/cuda_driver.h"
#include "features/devices/cuda_libraries.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/slow_path.h"
#include "record/threads.h"
#include "support/library_watch.h"

struct cuda_thread {
  unsigned host_functions; /* in progress */
  enum { THREAD_UNKNOWN, THREAD_OF_PROGRAM, THREAD_OF_DRIVER } owner;
};

extern HIDDEN struct observer cuda_observer;
static atomic_bool is_off_limits, was_initialised_at_fork;

/* cuProfilerStart and cuProfilerStop need a context, so a request waits here until there is one. */
static _Atomic enum profiler_request {
  PROFILER_AS_IT_IS,
  PROFILER_ON,
  PROFILER_OFF
} profiler_request;

static bool is_in_use(void) { return !LOAD_RELAXED(is_off_limits) && cuda_is_attached(); }

static bool bind(bool is_in_constructor) {
  if (!LOAD_RELAXED(is_off_limits)) cuda_attach(is_in_constructor);
  return true;
}

/* cudart loads the driver at its first call, which may come at any time. */
static void start(void) {
  static struct library_watch watch = {.file_names = {"/libcuda.so"}, .bind = bind};
  library_watch_add(&watch);
  /* A program that is only sampled has no ranges, and is left alone. */
  if (!loader_preload) cuda_libraries_follow();
}

static void module_attached(struct prof_abi_link *link) {
  (void)link;
  cuda_libraries_follow();
}

/* CUDA calls are undefined once the program is exiting. */
static void stop(void) { STORE_RELAXED(is_off_limits, true); }

static bool is_in_host_function(struct recorder *thread) {
  struct cuda_thread *own = SLOT(cuda_observer, PER_RECORDER, thread);
  if (own->owner == THREAD_UNKNOWN)
    own->owner = cuda_started_this_thread() ? THREAD_OF_DRIVER : THREAD_OF_PROGRAM;
  return own->host_functions || own->owner == THREAD_OF_DRIVER;
}

bool cuda_may_be_called(struct recorder *thread) {
  return is_in_use() && !is_in_host_function(thread);
}

static enum wait_result wait(struct recorder *thread) {
  static atomic_bool has_exit_handler;
  if (is_in_host_function(thread)) return IS_IN_HOST_FUNCTION;
  if (cuda_libraries_may_be_capturing()) return MAY_BE_CAPTURING;
  enum wait_result result = IS_CAPTURING;
  if (capture_hold_off()) {
    result = cuda_wait(options.sync == SYNC_ALL);
    capture_release();
  }
  /* Exit handlers run in reverse order, so this one runs before cudart and the driver shut down. */
  if (result != NOTHING_TO_WAIT_FOR && first_time(&has_exit_handler)) atexit(stop);
  return result;
}

const struct device_backend cuda_backend = {is_in_use, wait};

static bool switch_profiler(struct recorder *thread, bool may_wait) {
  (void)may_wait;
  enum profiler_request request = LOAD_RELAXED(profiler_request);
  if (request && cuda_may_be_called(thread) && capture_hold_off()) {
    if (cuda_current_context() &&
        atomic_compare_exchange_strong(&profiler_request, &request, PROFILER_AS_IT_IS))
      cuda_switch_profiler(request == PROFILER_ON);
    capture_release();
  }
  return LOAD_RELAXED(profiler_request) && is_in_use();
}

static void recording_switched(void) {
  profiler_request = control_is_recording() ? PROFILER_ON : PROFILER_OFF;
  library_watch_poll(false);
  if (is_in_use()) slow_path_leave(slow_path_enter(STACK_POSITION(), false));
}

static uint64_t event(uint32_t event, uint64_t value) {
  if (event == PROF_ABI_EXITING) stop();
  if (event == PROF_ABI_CAPTURE_BEGINS) capture_begins(value);
  if (event == PROF_ABI_CAPTURE_ENDED) capture_ended(value);
  if (event != PROF_ABI_HOST_FUNCTION || !threads_attach()) return 0;
  struct cuda_thread *own = SLOT(cuda_observer, PER_RECORDER, this_thread);
  if (value || own->host_functions) own->host_functions += value ? 1 : -1;
  return 0;
}

static void thread_started(struct recorder *thread) {
  *(struct cuda_thread *)SLOT(cuda_observer, PER_RECORDER, thread) = (struct cuda_thread){0};
}

static void before_fork(void) {
  library_watch_poll(false);
  STORE_RELAXED(was_initialised_at_fork, is_in_use() && cuda_is_initialised());
}

/* The driver's threads do not survive a fork, so a wait for the parent's device would never end. */
static void after_fork(void) {
  capture_forget_all();
  if (LOAD_RELAXED(was_initialised_at_fork)) stop();
}

struct observer cuda_observer = {
    .slot_sizes = {[PER_RECORDER] = sizeof(struct cuda_thread)},
    .start = start,
    .module_attached = module_attached,
    .event = event,
    .recording_switched = recording_switched,
    .before_fork = before_fork,
    .after_fork = after_fork,
    .thread_started = thread_started,
    .before_clock = switch_profiler,
};
