#include "gpu/cuda_driver.h"

#include "base/memory.h"
#include "gpu/libraries.h"
#include "process/standard_error.h"

/* The few declarations of cuda.h that are needed, so that the runtime builds with no toolkit. */
typedef struct cuda_context *cuda_context;
enum { CUDA_OK = 0, CUDA_NOT_INITIALISED = 3, CUDA_SHUT_DOWN = 4, CUDA_CONTEXT_DESTROYED = 709 };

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
};

static struct library_watch watch = {"libcuda.so", symbols, LENGTH_OF(symbols), 0};
static const struct driver *_Atomic attached;

static void warn_of_old_driver(const char *consequence) {
  static atomic_bool warned;
  if (first_time(&warned))
    warn("libcuda lacks functions of CUDA 11, so ranges do not wait for %s; update the driver",
         consequence);
}

bool cuda_attach(void) {
  static const struct driver unusable;
  struct driver found = {0};
  if (LOAD_ACQUIRE(attached)) return true;
  if (!libraries_bind(&watch, &found)) return false;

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

static void synchronize(const struct driver *driver) {
  static atomic_bool warned;
  int error = driver->synchronize();
  bool has_no_work = error == CUDA_SHUT_DOWN || error == CUDA_CONTEXT_DESTROYED;
  if (error != CUDA_OK && !has_no_work && first_time(&warned))
    warn("waiting for the GPU gave CUDA error %d, so times may leave out device work; look for a "
         "failed kernel, as compute-sanitizer does",
         error);
}

/* Retaining a context that is not active would create it. */
static bool wait_for_primary(const struct driver *driver, int device, cuda_context current) {
  unsigned flags;
  int is_active = 0;
  cuda_context primary;
  if (driver->primary_state(device, &flags, &is_active) != CUDA_OK || !is_active ||
      driver->retain_primary(&primary, device) != CUDA_OK)
    return false;
  if (primary != current && driver->push(primary) == CUDA_OK) {
    synchronize(driver);
    driver->pop(&primary);
  }
  driver->release_primary(device);
  return true;
}

static bool wait_for_primaries(const struct driver *driver, cuda_context current) {
  if (!driver->push || !driver->pop || !driver->device_count || !driver->device_at ||
      !driver->primary_state || !driver->retain_primary || !driver->release_primary) {
    warn_of_old_driver("devices other than the thread's current one");
    return false;
  }
  int count = 0;
  bool has_waited = false;
  driver->device_count(&count);
  for (int ordinal = 0, device; ordinal < count; ordinal++)
    if (driver->device_at(&device, ordinal) == CUDA_OK)
      has_waited |= wait_for_primary(driver, device, current);
  return has_waited;
}

bool cuda_wait(bool for_all_devices) {
  const struct driver *driver = usable_driver();
  cuda_context current = NULL;
  if (!driver || driver->get_current(&current) != CUDA_OK) return false;
  if (current) synchronize(driver);
  bool has_others = (for_all_devices || !current) && wait_for_primaries(driver, current);
  return current || has_others;
}
