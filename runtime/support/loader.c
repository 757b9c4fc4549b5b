#include "support/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/standard_error.h"
#include "base/strings.h"
#include "base/wait.h"
#include "record/threads.h"

/* Weak, so that a static program links without the loader. */
#pragma weak _DYNAMIC
#pragma weak dlsym
#pragma weak dlerror

#define MODULE_NAME "libprofcupti.so"

const struct r_debug *loader_state;
void *(*loader_open)(const char *name, int flags);
const struct link_map *loader_own_library;
struct preload *loader_preload;
static size_t libraries_at_start;
static int (*find_object)(const void *address, void *result);

void loader_start(void) {
  if (!_DYNAMIC || !dlsym || !dlerror) return;
  *(void **)&loader_open = dlsym(RTLD_DEFAULT, "dlopen");
  const struct r_debug *state = loader_open ? dlsym(RTLD_DEFAULT, "_r_debug") : NULL;
  const struct link_map *own = state ? state->r_map : NULL;
  while (own && own->l_ld != _DYNAMIC) own = own->l_next;
  /* Linked into another library, the runtime's handlers must outlive that library's dlclose. */
  if (own && own->l_name[0] && !string_contains(own->l_name, "/libprofrt.so"))
    loader_open(own->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  loader_state = state;
  for (const struct link_map *each = state ? state->r_map : NULL; each; each = each->l_next)
    libraries_at_start++;
  loader_own_library = own;
  *(void **)&find_object = dlsym(RTLD_DEFAULT, "_dl_find_object");
  loader_preload = dlsym(RTLD_DEFAULT, "prof_preload");
  dlerror();
}

const struct link_map *loader_library_at(const void *address) {
  struct loaded_library found;
  return find_object && find_object(address, &found) == 0 ? found.entry : NULL;
}

bool loader_find_in_use(const void *address, struct loaded_library *found) {
  if (find_object) return find_object(address, found) == 0;
  return loader_state && library_search(loader_state->r_map, (uintptr_t)address, found);
}

const struct link_map *loader_library_in_use(const void *address) {
  struct loaded_library found;
  return loader_find_in_use(address, &found) ? found.entry : NULL;
}

bool loader_came_later(const void *address) {
  size_t place = 0, holder = 0;
  uintptr_t least_offset = UINTPTR_MAX;
  for (const struct link_map *each = loader_state ? loader_state->r_map : NULL; each;
       each = each->l_next, place++) {
    if ((uintptr_t)address - each->l_addr >= least_offset) continue;
    least_offset = (uintptr_t)address - each->l_addr;
    holder = place;
  }
  return loader_state && holder >= libraries_at_start;
}

struct job {
  void (*function)(void *context);
  void *context;
  atomic_bool has_started, is_taken;
};

static void *run_job(void *argument) {
  struct job *job = argument;
  threads_ignore_caller();
  job->has_started = true;
  loader_open(NULL, RTLD_LAZY); /* waits for the loader's lock */
  if (first_time(&job->is_taken)) job->function(job->context);
  return NULL;
}

/* If this thread is inside a constructor, it holds the loader's lock, and the new thread blocks. So
 * when that thread has not taken the job in time, this one runs the function itself. */
void loader_run_aside(void (*function)(void *context), void *context) {
  int saved_errno = errno, cancel_state;
  sigset_t signals; /* a handler that jumped out would leave the loader locked */
  system_block_signals_of_program(&signals);
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  struct scratch memory = {0};
  struct job *job = loader_state ? scratch_allocate(&memory, 1, sizeof *job) : NULL;
  if (job) *job = (struct job){function, context, false, false};
  pthread_t thread;
  bool has_thread = job && pthread_create(&thread, NULL, run_job, job) == 0;
  for (struct wait wait = wait_at_most(5L * NS_PER_SECOND);
       has_thread && !job->has_started && wait_nap(&wait);) {}
  for (struct wait wait = wait_at_most(NS_PER_SECOND / 20);
       has_thread && !job->is_taken && wait_nap(&wait);) {}
  if (!has_thread || first_time(&job->is_taken)) {
    function(context);
    if (has_thread) pthread_detach(thread); /* it will still read the job, which must stay */
  } else {
    pthread_join(thread, NULL);
    scratch_free(&memory);
  }
  pthread_setcancelstate(cancel_state, NULL);
  system_restore_signals(&signals);
  errno = saved_errno;
}

static void *open_module_beside_runtime(void) {
  char path[PATH_MAX];
  if (!loader_own_library || !realpath(loader_own_library->l_name, path)) return NULL;
  char *name = strrchr(path, '/') + 1;
  if ((size_t)(name - path) + sizeof MODULE_NAME > sizeof path) return NULL;
  memcpy(name, MODULE_NAME, sizeof MODULE_NAME);
  return loader_open(path, RTLD_NOW);
}

const void *loader_module_table(const char *table_name, const char *feature) {
  void *module = loader_state ? open_module_beside_runtime() : NULL;
  if (!module && loader_state) module = loader_open(MODULE_NAME, RTLD_NOW);
  const void *table = module ? dlsym(module, table_name) : NULL;
  if (!table)
    warn("%s has no effect, since " MODULE_NAME " did not load (%s); build profrewrite where a "
         "CUDA toolkit is installed",
         feature, loader_state ? dlerror() : "the program is static");
  return table;
}
