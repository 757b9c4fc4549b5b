#include "library.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define CUPTI_NAME "libcupti.so." CUDA_MAJOR_VERSION

static void *cupti, *driver;

static void *open_in(const char *folder, const char *name) {
  char path[PATH_MAX];
  if (!folder || snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
    return NULL;
  return dlopen(path, RTLD_NOW | RTLD_NODELETE);
}

static void open_cupti(void) {
  const char *toolkits[] = {secure_getenv("CUDA_HOME"),
                            secure_getenv("CUDA_HOME") ? NULL : BUILT_WITH_TOOLKIT};
  cupti = dlopen(CUPTI_NAME, RTLD_NOW | RTLD_NODELETE);
  for (size_t i = 0; i < sizeof toolkits / sizeof *toolkits; i++) {
    if (!cupti) cupti = open_in(toolkits[i], "lib64/" CUPTI_NAME);
    if (!cupti) cupti = open_in(toolkits[i], "extras/CUPTI/lib64/" CUPTI_NAME);
  }
  /* CUPTI looks for these by name alone, and fails if its own folder is not on the path. */
  char folder[PATH_MAX];
  if (cupti && dlinfo(cupti, RTLD_DI_ORIGIN, folder) == 0) {
    open_in(folder, "libnvperf_host.so");
    open_in(folder, "libnvperf_target.so");
  }
  dlerror();
}

const char *cupti_load(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_cupti);
  return cupti ? NULL
               : CUPTI_NAME " was not found; install the CUDA toolkit's CUPTI, and set CUDA_HOME "
                            "or LD_LIBRARY_PATH to find it";
}

static void open_driver(void) {
  driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NODELETE);
  dlerror();
}

const char *cupti_load_driver(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_driver);
  return driver ? NULL
                : "there is no CUDA driver (libcuda.so.1); run on a machine with an NVIDIA GPU";
}

void *cupti_function(const char *name) { return dlsym(cupti, name); }
void *cupti_driver_function(const char *name) { return dlsym(driver, name); }
