#include "gpu/sync.h"

#include <stdlib.h>

#include "base/system.h"
#include "gpu/cuda_driver.h"
#include "gpu/libraries.h"
#include "process/options.h"
#include "record/control.h"

static atomic_bool cuda_is_off_limits, cuda_was_initialised_at_fork;

/* The version is odd while the pair changes. */
static struct {
  _Atomic uint64_t version;
  void (*_Atomic function)(void *context);
  void *_Atomic context;
} custom;

void sync_start(void) {
  if (options.sync == SYNC_NONE) sync_stop();
  sync_look_for_driver();
}

bool sync_look_for_driver(void) {
  if (LOAD_RELAXED(cuda_is_off_limits)) return true;
  if (!cuda_attach()) return false;
  if (!(LOAD_RELAXED(control_mode) & MODE_DEVICE_SYNC)) control_set_mode(MODE_DEVICE_SYNC, true);
  return true;
}

void sync_stop(void) {
  STORE_RELAXED(cuda_is_off_limits, true);
  control_set_mode(MODE_DEVICE_SYNC, false);
}

static void wait_for_cuda(void) {
  static atomic_bool has_exit_handler;
  /* Registered after those of cudart and the driver, this handler runs before them. */
  if (cuda_wait(options.sync == SYNC_ALL) && first_time(&has_exit_handler)) atexit(sync_stop);
}

static void wait_for_custom_device(void) {
  for (unsigned attempt = 0;; attempt++) {
    uint64_t version = atomic_load(&custom.version);
    void (*function)(void *context) = atomic_load(&custom.function);
    void *context = atomic_load(&custom.context);
    if (version % 2 == 0 && version == atomic_load(&custom.version)) {
      if (function) function(context);
      return;
    }
    system_nap(attempt);
  }
}

void sync_wait(void) {
  uint64_t mode = LOAD_ACQUIRE(control_mode);
  if (mode & MODE_DEVICE_SYNC && !LOAD_RELAXED(cuda_is_off_limits)) wait_for_cuda();
  if (mode & MODE_CUSTOM_SYNC) wait_for_custom_device();
}

void sync_set_callback(void (*callback)(void *context), void *context) {
  sigset_t signals;
  system_block_signals(&signals);
  for (unsigned attempt = 0; atomic_fetch_or(&custom.version, 1) % 2; attempt++)
    system_nap(attempt);
  atomic_store(&custom.function, callback);
  atomic_store(&custom.context, context);
  control_set_mode(MODE_CUSTOM_SYNC, callback && options.sync != SYNC_NONE);
  atomic_fetch_add(&custom.version, 1);
  system_restore_signals(&signals);
}

void sync_before_fork(void) {
  sync_look_for_driver();
  STORE_RELAXED(cuda_was_initialised_at_fork,
                !LOAD_RELAXED(cuda_is_off_limits) && cuda_is_initialised());
  libraries_before_fork();
}

void sync_after_fork_in_parent(void) { libraries_after_fork(false); }

/* A device's threads do not survive a fork, so a wait for the parent's device would never end. */
void sync_after_fork_in_child(void) {
  libraries_after_fork(true);
  if (LOAD_RELAXED(cuda_was_initialised_at_fork)) sync_stop();
  STORE_RELAXED(custom.version, 0);
  sync_set_callback(NULL, NULL);
}
