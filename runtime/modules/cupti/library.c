#include "library.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

/* The major versions of CUDA. What tracing uses of CUPTI is the same in all of them. */
enum { OLDEST = 12, NEWEST = 13 };

/* Patterns for the folders that hold CUPTI. pip's is nvidia/cuda_cupti/lib for CUDA 12, and
 * nvidia/cu13/lib after it. */
#define IN_TOOLKIT "{lib64,lib,extras/CUPTI/lib64}"
#define IN_PACKAGES "nvidia/cu*/lib"
#define IN_PYTHON "lib/python3*/*-packages/" IN_PACKAGES
#define IN_CONDA "{lib," IN_PYTHON "}"

static void *cupti, *driver;

struct versions {
  int oldest, newest;
};

static void *open_numbered(const char *stem, int major, int flags) {
  char name[32];
  snprintf(name, sizeof name, "%s.so.%d", stem, major);
  return dlopen(name, flags);
}

/* All of these do nothing once CUPTI has been found. */
static void try_by_name(struct versions versions, int flags) {
  for (int major = versions.newest; !cupti && major >= versions.oldest; major--)
    cupti = open_numbered("libcupti", major, RTLD_NOW | RTLD_NODELETE | flags);
}

static void try_under(struct versions versions, const char *folder, const char *places) {
  if (!folder || folder[0] != '/') return;
  char pattern[PATH_MAX];
  size_t length = 0;
  for (; *folder && length < sizeof pattern - 2; folder++) {
    if (strchr("\\*?[{", *folder)) pattern[length++] = '\\';
    pattern[length++] = *folder;
  }
  for (int major = versions.newest; !cupti && major >= versions.oldest; major--) {
    glob_t found;
    size_t room = sizeof pattern - length;
    if (snprintf(pattern + length, room, "/%s/libcupti.so.%d", places, major) >= (int)room ||
        glob(pattern, GLOB_BRACE, NULL, &found) != 0)
      continue;
    for (size_t i = 0; !cupti && i < found.gl_pathc; i++)
      cupti = dlopen(found.gl_pathv[i], RTLD_NOW | RTLD_NODELETE);
    globfree(&found);
  }
}

/* The variable holds one folder, or a list like PATH's. */
static void try_variable(struct versions versions, const char *variable, const char *places) {
  for (const char *list = secure_getenv(variable); list && *list;) {
    char folder[PATH_MAX];
    size_t length = strcspn(list, ":");
    snprintf(folder, sizeof folder, "%.*s", (int)length, list);
    try_under(versions, folder, places);
    list += length + (list[length] == ':');
  }
}

/* Takes a handle, or NULL, and closes it. */
static void try_beside(struct versions versions, void *library) {
  char folder[PATH_MAX];
  if (!library) return;
  if (dlinfo(library, RTLD_DI_ORIGIN, folder) == 0)
    try_under(versions, folder, "{.,../../cuda_cupti/lib,../../" IN_PACKAGES "}");
  dlclose(library);
}

/* For a Python that has yet to import PyTorch. The name is as it was run, since that of a virtual
 * environment is a link. */
static void try_beside_program(struct versions versions) {
  const char *program = getauxval(AT_SECURE) ? NULL : (const char *)getauxval(AT_EXECFN);
  const char *slash = program ? strrchr(program, '/') : NULL;
  char folder[PATH_MAX], whole[PATH_MAX];
  if (!slash) return;
  snprintf(folder, sizeof folder, "%.*s", (int)(slash - program), program);
  try_under(versions, realpath(folder, whole), "../" IN_CONDA);
}

/* A program that loads CUPTI later gets our choice, and PyTorch fails to load with one that is
 * older than its own. So the places where the program would look come before the system's. */
static void try_everywhere(struct versions versions) {
  try_variable(versions, "LD_LIBRARY_PATH", ".");
  try_beside(versions, dlopen("libtorch_cuda.so", RTLD_LAZY | RTLD_NOLOAD));
  for (int major = NEWEST; major >= OLDEST; major--)
    try_beside(versions, open_numbered("libcudart", major, RTLD_LAZY | RTLD_NOLOAD));
  try_beside_program(versions);
  try_variable(versions, "CUDA_HOME", IN_TOOLKIT);
  try_by_name(versions, 0);
  try_variable(versions, "VIRTUAL_ENV", IN_PYTHON);
  try_variable(versions, "CONDA_PREFIX", IN_CONDA);
  if (!secure_getenv("CUDA_HOME")) {
    try_under(versions, BUILT_WITH_TOOLKIT, IN_TOOLKIT);
    try_under(versions, "/usr/local/cuda", IN_TOOLKIT);
  }
  try_variable(versions, "PYTHONPATH", IN_PACKAGES);
  try_variable(versions, "PATH", "../" IN_PYTHON);
  try_variable(versions, "HOME", ".local/" IN_PYTHON);
}

/* 0 if cudart is linked statically, or is not loaded yet. */
static int major_of_cudart(void) {
  for (int major = NEWEST; major >= OLDEST; major--) {
    void *cudart = open_numbered("libcudart", major, RTLD_LAZY | RTLD_NOLOAD);
    if (cudart && dlclose(cudart) == 0) return major;
  }
  return 0;
}

/* This call needs no cuInit. */
static int major_of_driver(void) {
  int (*get_version)(int *version) = driver ? dlsym(driver, "cuDriverGetVersion") : NULL;
  int version;
  return get_version && get_version(&version) == 0 && version / 1000 < NEWEST ? version / 1000
                                                                              : NEWEST;
}

static void open_cupti(void) {
  int cudart = major_of_cudart();
  try_by_name((struct versions){OLDEST, NEWEST}, RTLD_NOLOAD);
  if (!cupti && cudart) try_everywhere((struct versions){cudart, cudart});
  if (!cupti) try_everywhere((struct versions){OLDEST, major_of_driver()});
  /* One that is newer than the driver may refuse it, and that gives the clearer message. */
  if (!cupti) try_everywhere((struct versions){major_of_driver() + 1, NEWEST});

  /* CUPTI looks for these by name alone, and fails if its own folder is not on the path. */
  static const char *const helpers[] = {"libnvperf_host.so", "libnvperf_target.so"};
  char folder[PATH_MAX], path[PATH_MAX + 32];
  for (size_t i = 0; cupti && i < sizeof helpers / sizeof *helpers; i++)
    if (dlinfo(cupti, RTLD_DI_ORIGIN, folder) == 0) {
      snprintf(path, sizeof path, "%s/%s", folder, helpers[i]);
      dlopen(path, RTLD_NOW | RTLD_NODELETE);
    }
  dlerror();
}

const char *cupti_load(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_cupti);
  return cupti ? NULL
               : "libcupti.so.13 was not found, nor libcupti.so.12; install CUPTI with the CUDA "
                 "toolkit, pip or conda, or set CUDA_HOME or LD_LIBRARY_PATH to find it";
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
