#include "features/devices/devices.h"

#include "base/callback.h"
#include "config/options.h"
#include "features/devices/cuda.h"
#include "record/observer.h"
#include "snapshot/snapshot.h"

static struct shared_callback programs_wait;
static _Atomic uint64_t results[WAIT_RESULT_COUNT], wait_ticks;

void devices_set_callback(void (*callback)(void *context), void *context) {
  callback_write(&programs_wait, (struct callback){(void (*)(void))callback, context});
  recorders_interrupt();
}

static bool has_callback(void) { return programs_wait.function; }

static enum wait_result wait_by_callback(struct recorder *thread) {
  (void)thread;
  struct callback callback = callback_read(&programs_wait);
  if (callback.function) ((void (*)(void *))callback.function)(callback.context);
  return callback.function ? HAS_WAITED : NOTHING_TO_WAIT_FOR;
}

static const struct device_backend callback_backend = {has_callback, wait_by_callback};
static const struct device_backend *const backends[] = {&cuda_backend, &callback_backend};

static bool before_clock(struct recorder *thread, bool may_wait) {
  bool is_any_in_use = false, has_waited = false;
  for (size_t i = 0; i < LENGTH_OF(backends); i++) {
    if (!backends[i]->is_in_use()) continue;
    is_any_in_use = true;
    if (!may_wait) continue;
    uint64_t start = clock_now();
    enum wait_result result = backends[i]->wait(thread);
    if (result == HAS_WAITED) wait_ticks += max_u64(clock_now(), start) - start;
    if (result != HAS_WAITED || !has_waited) results[result]++;
    has_waited |= result == HAS_WAITED;
  }
  return is_any_in_use;
}

static void collect(struct snapshot *snapshot) {
  snapshot->profile->waits =
      (struct profile_waits){.count = results[HAS_WAITED],
                             .total_ns = clock_to_ns(snapshot->rate, wait_ticks),
                             .skipped_in_capture = results[IS_CAPTURING],
                             .skipped_for_framework = results[MAY_BE_CAPTURING],
                             .skipped_in_host_function = results[IS_IN_HOST_FUNCTION]};
}

static void reset(void) {
  for (int result = 0; result < WAIT_RESULT_COUNT; result++) results[result] = 0;
  wait_ticks = 0;
}

/* A device's threads do not survive a fork, so a wait for the parent's device would never end. */
static void after_fork(void) {
  callback_unlock(&programs_wait);
  devices_set_callback(NULL, NULL);
}

static bool is_wanted(void) { return options.sync != SYNC_NONE; }

struct observer devices_observer = {
    .is_wanted = is_wanted,
    .reset = reset,
    .after_fork = after_fork,
    .collect = collect,
    .before_clock = before_clock,
};
