#include "features/devices/cuda_driver.h"

#include "base/library_watch.h"
#include "base/loader.h"
#include "base/memory.h"
#include "base/standard_error.h"

/* The few declarations of cuda.h that are needed, so that the runtime builds with no toolkit. */
typedef struct cuda_context *cuda_context;
enum {
  CUDA_OK = 0,
  CUDA_NOT_INITIALISED = 3,
  CUDA_SHUT_DOWN = 4,
  CUDA_CONTEXT_DESTROYED = 709,
  CUDA_CAPTURE_UNSUPPORTED = 900,
  CUDA_CAPTURE_IMPLICIT = 906
};
#define LEGACY_STREAM ((void *)1)

struct driver {
  int (*get_current)(cuda_context *context);
  int (*synchronize)(void);
  int (*push)(cuda_context context);
  int (*pop)(cuda_context *context);
  int (*device_count)(int *count);
  int (*device_at)(int *device, int ordinal);
  int (*primary_state)(int device, unsigned *flags, int *is_active);
  int (*retain_primary)(cuda_context *context, int device);
  int (*release_primary)(int device);
  int (*is_capturing)(void *stream, int *status);
  int (*start_profiler)(void);
  int (*stop_profiler)(void);
};

/* Exact names: cuGetProcAddress would choose versions with other signatures. */
static const struct symbol_request symbols[] = {
    {"cuCtxGetCurrent", offsetof(struct driver, get_current)},
    {"cuCtxSynchronize", offsetof(struct driver, synchronize)},
    {"cuCtxPushCurrent_v2", offsetof(struct driver, push)},
    {"cuCtxPopCurrent_v2", offsetof(struct driver, pop)},
    {"cuDeviceGetCount", offsetof(struct driver, device_count)},
    {"cuDeviceGet", offsetof(struct driver, device_at)},
    {"cuDevicePrimaryCtxGetState", offsetof(struct driver, primary_state)},
    {"cuDevicePrimaryCtxRetain", offsetof(struct driver, retain_primary)},
    {"cuDevicePrimaryCtxRelease_v2", offsetof(struct driver, release_primary)},
    {"cuStreamIsCapturing", offsetof(struct driver, is_capturing)},
    {"cuProfilerStart", offsetof(struct driver, start_profiler)},
    {"cuProfilerStop", offsetof(struct driver, stop_profiler)},
};

static struct library_watch watch = {.file_name = "/libcuda.so"};
static const struct driver *_Atomic attached;

static void warn_of_old_driver(const char *consequence) {
  static atomic_bool warned;
  if (first_time(&warned))
    warn("libcuda lacks functions of CUDA 11, so ranges do not wait for %s; update the driver",
         consequence);
}

static bool bind_driver(void *table) {
  return libraries_bind("libcuda.so.1", symbols, LENGTH_OF(symbols), table);
}

void cuda_start(void) { watch_start(&watch); }

bool cuda_attach(void) {
  static const struct driver unusable;
  struct driver found = {0};
  if (LOAD_ACQUIRE(attached)) return true;
  if (!watch_finds_library(&watch, bind_driver, &found)) return false;

  /* Threads may get here together, so each publishes a copy of its own. */
  static struct driver first_copy;
  static atomic_bool first_is_taken;
  struct driver *copy = first_time(&first_is_taken) ? &first_copy : memory_permanent(sizeof *copy);
  if (!copy) return false;
  *copy = found;
  bool is_usable = found.get_current && found.synchronize;
  if (!is_usable) warn_of_old_driver("the GPU");
  STORE_RELEASE(attached, is_usable ? copy : &unusable);
  return true;
}

static const struct driver *usable_driver(void) {
  const struct driver *driver = LOAD_ACQUIRE(attached);
  return driver && driver->get_current ? driver : NULL;
}

bool cuda_is_initialised(void) {
  const struct driver *driver = usable_driver();
  cuda_context current;
  return driver && driver->get_current(&current) != CUDA_NOT_INITIALISED;
}

bool cuda_started_this_thread(void) {
  const struct driver *driver = usable_driver();
  return driver && libraries_started_this_thread((uintptr_t)driver->get_current);
}

static enum cuda_wait_result synchronize(const struct driver *driver) {
  static atomic_bool warned, warned_of_capture;
  /* This finds a capture that nobody reported, but only one on a blocking stream. */
  int status;
  if (driver->is_capturing && driver->is_capturing(LEGACY_STREAM, &status) == CUDA_CAPTURE_IMPLICIT)
    return CUDA_IS_CAPTURING;
  int error = driver->synchronize();
  if (error == CUDA_SHUT_DOWN || error == CUDA_CONTEXT_DESTROYED) return CUDA_HAS_NO_CONTEXT;
  if (error == CUDA_CAPTURE_UNSUPPORTED) {
    if (first_time(&warned_of_capture))
      warn("a wait for the GPU has ruined a graph capture that began in code built without the "
           "plugin; run with PROF_GPU=1, which sees every capture, or with PROF_SYNC=none");
    return CUDA_IS_CAPTURING;
  }
  if (error != CUDA_OK && first_time(&warned))
    warn("waiting for the GPU gave CUDA error %d, so times may leave out device work; look for a "
         "failed kernel, as compute-sanitizer does",
         error);
  return CUDA_HAS_WAITED;
}

/* Retaining a context that is not active would create it. */
static enum cuda_wait_result wait_for_primary(const struct driver *driver, int device,
                                              cuda_context current) {
  enum cuda_wait_result result = CUDA_HAS_NO_CONTEXT;
  unsigned flags;
  int is_active = 0;
  cuda_context primary;
  if (driver->primary_state(device, &flags, &is_active) != CUDA_OK || !is_active ||
      driver->retain_primary(&primary, device) != CUDA_OK)
    return result;
  if (primary != current && driver->push(primary) == CUDA_OK) {
    result = synchronize(driver);
    driver->pop(&primary);
  }
  driver->release_primary(device);
  return result;
}

static bool has_primary_functions(const struct driver *driver) {
  bool has_all = driver->push && driver->pop && driver->device_count && driver->device_at &&
                 driver->primary_state && driver->retain_primary && driver->release_primary;
  if (!has_all) warn_of_old_driver("devices other than the thread's current one");
  return has_all;
}

enum cuda_wait_result cuda_wait(bool for_all_devices) {
  const struct driver *driver = usable_driver();
  cuda_context current = NULL;
  if (!driver || driver->get_current(&current) != CUDA_OK) return CUDA_HAS_NO_CONTEXT;
  enum cuda_wait_result result = current ? synchronize(driver) : CUDA_HAS_NO_CONTEXT;
  int count = 0;
  if ((for_all_devices || !current) && has_primary_functions(driver)) driver->device_count(&count);
  for (int ordinal = 0, device; ordinal < count; ordinal++) {
    if (driver->device_at(&device, ordinal) != CUDA_OK) continue;
    enum cuda_wait_result other = wait_for_primary(driver, device, current);
    if (other > result) result = other;
  }
  return result;
}

bool cuda_has_context(void) {
  const struct driver *driver = usable_driver();
  cuda_context current = NULL;
  return driver && driver->get_current(&current) == CUDA_OK && current;
}

void cuda_switch_profiler(bool is_on) {
  const struct driver *driver = usable_driver();
  int (*change)(void) = is_on ? driver->start_profiler : driver->stop_profiler;
  if (change) change();
}
