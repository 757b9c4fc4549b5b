#include "features/devices/devices.h"

#include <stdlib.h>

#include "base/callback.h"
#include "base/clock.h"
#include "config/options.h"
#include "features/devices/capture.h"
#include "features/devices/cuda_driver.h"
#include "record/control.h"

static atomic_bool cuda_is_off_limits, cuda_was_initialised_at_fork;

static struct shared_callback custom;

static _Atomic enum profiler_request {
  PROFILER_AS_IT_IS,
  PROFILER_ON,
  PROFILER_OFF
} profiler_request;
static _Atomic uint64_t wait_count, wait_ticks, skipped_in_capture, skipped_in_host_function;

void sync_start(void) {
  cuda_start();
  sync_look_for_driver();
}

static void update_mode(void) {
  bool is_needed = !LOAD_RELAXED(cuda_is_off_limits) &&
                   (options.sync != SYNC_NONE || atomic_load(&profiler_request));
  if (is_needed != !!(LOAD_RELAXED(control_mode) & MODE_CUDA))
    control_set_mode(MODE_CUDA, is_needed);
}

bool sync_look_for_driver(void) {
  if (LOAD_RELAXED(cuda_is_off_limits)) return true;
  if (!cuda_attach()) return false;
  update_mode();
  return true;
}

void sync_stop(void) {
  STORE_RELAXED(cuda_is_off_limits, true);
  update_mode();
}

static bool is_in_host_function(struct sync_thread *thread) {
  if (thread->owner == THREAD_UNKNOWN)
    thread->owner = cuda_started_this_thread() ? THREAD_OF_DRIVER : THREAD_OF_PROGRAM;
  return thread->host_functions || thread->owner == THREAD_OF_DRIVER;
}

bool sync_allows_cuda(struct sync_thread *thread) {
  return !LOAD_RELAXED(cuda_is_off_limits) && !is_in_host_function(thread);
}

static bool may_use_cuda(void) {
  return LOAD_ACQUIRE(control_mode) & MODE_CUDA && !LOAD_RELAXED(cuda_is_off_limits);
}

static enum cuda_wait_result wait_for_cuda(struct sync_thread *thread) {
  static atomic_bool has_exit_handler;
  if (is_in_host_function(thread)) {
    atomic_fetch_add(&skipped_in_host_function, 1);
    return CUDA_HAS_NO_CONTEXT;
  }
  enum cuda_wait_result result = CUDA_IS_CAPTURING;
  if (capture_hold_off()) {
    result = cuda_wait(options.sync == SYNC_ALL);
    capture_release();
  }
  if (result == CUDA_IS_CAPTURING) atomic_fetch_add(&skipped_in_capture, 1);
  /* Registered after those of cudart and the driver, this handler runs before them. */
  if (result != CUDA_HAS_NO_CONTEXT && first_time(&has_exit_handler)) atexit(sync_stop);
  return result;
}

bool sync_request_profiler(bool is_on) {
  atomic_store(&profiler_request, is_on ? PROFILER_ON : PROFILER_OFF);
  return sync_look_for_driver() && may_use_cuda();
}

void sync_switch_profiler(struct sync_thread *thread) {
  enum profiler_request request = LOAD_RELAXED(profiler_request);
  if (!request || !may_use_cuda() || is_in_host_function(thread) || !capture_hold_off()) return;
  if (cuda_has_context() &&
      atomic_compare_exchange_strong(&profiler_request, &request, PROFILER_AS_IT_IS)) {
    cuda_switch_profiler(request == PROFILER_ON);
    update_mode();
  }
  capture_release();
}

static void wait_for_custom_device(void) {
  struct callback callback = callback_read(&custom);
  if (callback.function) ((void (*)(void *))callback.function)(callback.context);
}

void sync_wait(struct sync_thread *thread) {
  uint64_t mode = LOAD_ACQUIRE(control_mode);
  if (!(mode & (MODE_CUDA | MODE_CUSTOM_SYNC)) || options.sync == SYNC_NONE) return;
  uint64_t start = clock_now();
  bool has_waited = may_use_cuda() && wait_for_cuda(thread) == CUDA_HAS_WAITED;
  if (mode & MODE_CUSTOM_SYNC) wait_for_custom_device();
  if (!has_waited && !(mode & MODE_CUSTOM_SYNC)) return;
  atomic_fetch_add(&wait_count, 1);
  atomic_fetch_add(&wait_ticks, max_u64(clock_now(), start) - start);
}

struct profile_waits sync_waits(void) {
  return (struct profile_waits){.count = LOAD_RELAXED(wait_count),
                                .total_ns = clock_to_ns(clock_rate(), LOAD_RELAXED(wait_ticks)),
                                .skipped_in_capture = LOAD_RELAXED(skipped_in_capture),
                                .skipped_in_host_function = LOAD_RELAXED(skipped_in_host_function)};
}

void sync_reset(void) {
  STORE_RELAXED(wait_count, 0);
  STORE_RELAXED(wait_ticks, 0);
  STORE_RELAXED(skipped_in_capture, 0);
  STORE_RELAXED(skipped_in_host_function, 0);
}

static void follow_callback_in_mode(struct callback callback) {
  control_set_mode(MODE_CUSTOM_SYNC, callback.function && options.sync != SYNC_NONE);
}

void sync_set_callback(void (*callback)(void *context), void *context) {
  callback_write(&custom, (struct callback){(void (*)(void))callback, context},
                 follow_callback_in_mode);
}

void sync_before_fork(void) {
  sync_look_for_driver();
  STORE_RELAXED(cuda_was_initialised_at_fork,
                !LOAD_RELAXED(cuda_is_off_limits) && cuda_is_initialised());
}

/* A device's threads do not survive a fork, so a wait for the parent's device would never end. */
void sync_after_fork_in_child(void) {
  capture_forget_all();
  if (LOAD_RELAXED(cuda_was_initialised_at_fork)) sync_stop();
  callback_unlock(&custom);
  sync_set_callback(NULL, NULL);
}
