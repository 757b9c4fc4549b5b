#include "features/devices/cuda_driver.h"

#include <dlfcn.h>
#include <execinfo.h>

#include "base/standard_error.h"
#include "support/loader.h"

#pragma weak dlsym
#pragma weak dlerror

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

static const struct driver *_Atomic attached;

static void warn_of_old_driver(const char *consequence) {
  static atomic_bool warned;
  if (first_time(&warned))
    warn("libcuda lacks functions of CUDA 11, so ranges do not wait for %s; update the driver",
         consequence);
}

/* Threads may get here together, so each fills a table of its own. */
static void attach(void *unused) {
  (void)unused;
  void *library = loader_open("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE), *frame;
  struct driver *driver = library ? record_allocate(NULL, sizeof *driver) : NULL;
  if (driver) {
    /* By their exact names: cuGetProcAddress would choose versions with other signatures. */
    *driver = (struct driver){dlsym(library, "cuCtxGetCurrent"),
                              dlsym(library, "cuCtxSynchronize"),
                              dlsym(library, "cuCtxPushCurrent_v2"),
                              dlsym(library, "cuCtxPopCurrent_v2"),
                              dlsym(library, "cuDeviceGetCount"),
                              dlsym(library, "cuDeviceGet"),
                              dlsym(library, "cuDevicePrimaryCtxGetState"),
                              dlsym(library, "cuDevicePrimaryCtxRetain"),
                              dlsym(library, "cuDevicePrimaryCtxRelease_v2"),
                              dlsym(library, "cuStreamIsCapturing"),
                              dlsym(library, "cuProfilerStart"),
                              dlsym(library, "cuProfilerStop")};
    if (!driver->synchronize) driver->get_current = NULL;
    if (!driver->get_current) warn_of_old_driver("the GPU");
    backtrace(&frame, 1); /* its first call loads the unwinder, which a range should not do */
    STORE_RELEASE(attached, driver);
    recorders_interrupt();
  }
  dlerror();
}

void cuda_attach(bool is_in_constructor) {
  if (cuda_is_attached()) return;
  if (is_in_constructor)
    attach(NULL);
  else
    loader_run_aside(attach, NULL);
}

bool cuda_is_attached(void) { return LOAD_ACQUIRE(attached); }

static const struct driver *usable_driver(void) {
  const struct driver *driver = LOAD_ACQUIRE(attached);
  return driver && driver->get_current ? driver : NULL;
}

bool cuda_is_initialised(void) {
  const struct driver *driver = usable_driver();
  cuda_context current;
  return driver && driver->get_current(&current) != CUDA_NOT_INITIALISED;
}

/* A thread's outermost frames are libc's two, and then its start routine. */
bool cuda_started_this_thread(void) {
  enum { MOST_FRAMES = 128, OUTERMOST_FRAMES = 3 };
  const struct driver *driver = usable_driver();
  const struct link_map *library =
      driver ? loader_library_in_use((void *)driver->get_current) : NULL;
  void *frames[MOST_FRAMES];
  int count = library ? backtrace(frames, MOST_FRAMES) : 0;
  for (int i = count - 1; count < MOST_FRAMES && i >= 0 && i >= count - OUTERMOST_FRAMES; i--)
    if (loader_library_in_use(frames[i]) == library) return true;
  return false;
}

static enum wait_result synchronize(const struct driver *driver) {
  static atomic_bool warned, warned_of_capture;
  /* This finds a capture that nobody reported, but only one on a blocking stream. */
  int status;
  if (driver->is_capturing && driver->is_capturing(LEGACY_STREAM, &status) == CUDA_CAPTURE_IMPLICIT)
    return IS_CAPTURING;
  int error = driver->synchronize();
  if (error == CUDA_SHUT_DOWN || error == CUDA_CONTEXT_DESTROYED) return NOTHING_TO_WAIT_FOR;
  if (error == CUDA_CAPTURE_UNSUPPORTED) {
    if (first_time(&warned_of_capture))
      warn("a wait for the GPU has ruined a graph capture whose beginning the profiler could not "
           "see; run with PROF_GPU=1, which sees every capture, or with PROF_SYNC=none");
    return IS_CAPTURING;
  }
  if (error != CUDA_OK && first_time(&warned))
    warn("waiting for the GPU gave CUDA error %d, so times may leave out device work; look for a "
         "failed kernel, as compute-sanitizer does",
         error);
  return HAS_WAITED;
}

/* Retaining a context that is not active would create it. */
static enum wait_result wait_for_primary(const struct driver *driver, int device,
                                         cuda_context current) {
  enum wait_result result = NOTHING_TO_WAIT_FOR;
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

enum wait_result cuda_wait(bool for_all_devices) {
  const struct driver *driver = usable_driver();
  cuda_context current = NULL;
  if (!driver || driver->get_current(&current) != CUDA_OK) return NOTHING_TO_WAIT_FOR;
  enum wait_result result = current ? synchronize(driver) : NOTHING_TO_WAIT_FOR;
  int count = 0;
  if ((for_all_devices || !current) && has_primary_functions(driver)) driver->device_count(&count);
  for (int ordinal = 0, device; ordinal < count; ordinal++) {
    if (driver->device_at(&device, ordinal) != CUDA_OK) continue;
    enum wait_result other = wait_for_primary(driver, device, current);
    if (other > result) result = other;
  }
  return result;
}

void *cuda_current_context(void) {
  const struct driver *driver = usable_driver();
  cuda_context current = NULL;
  return driver && driver->get_current(&current) == CUDA_OK ? current : NULL;
}

void cuda_switch_profiler(bool is_on) {
  const struct driver *driver = usable_driver();
  int (*change)(void) = is_on ? driver->start_profiler : driver->stop_profiler;
  if (change) change();
}
