#include "gpu/libraries.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <string.h>

#include "base/system.h"

/* Weak, so that a static program links without the loader. */
#pragma weak _DYNAMIC
#pragma weak dlopen
#pragma weak dlsym
#pragma weak dlvsym
#pragma weak dlerror
/* NOLINTNEXTLINE(bugprone-reserved-identifier): glibc's, from 2.32 */
extern char __libc_single_threaded __attribute__((weak));

static const struct r_debug *loader;
static const char *own_path = "";

/* A library that is never unloaded, as late in the loader's list as is known. */
static const struct link_map *last_permanent;

/* glibc keeps dlerror's state in a thread-local pointer, at this distance from errno; or 0. */
static intptr_t dlerror_state_offset;

/* From what glibc tells debuggers of a thread's descriptor; or 0. */
static uint32_t start_routine_offset;
static int (*find_object)(void *address, void *result);

static atomic_uint threads_in_loader, forks_in_progress;

/* Another thread of the parent may have been inside dl_iterate_phdr at the fork. */
static bool lock_may_be_orphaned;

struct dlerror_state {
  void **slot;
  void *saved;
};

static struct dlerror_state set_dlerror_aside(void) {
  if (!dlerror_state_offset) return (struct dlerror_state){0};
  void **slot = (void **)((intptr_t)&errno + dlerror_state_offset);
  struct dlerror_state state = {slot, *slot};
  *slot = NULL;
  return state;
}

static void restore_dlerror(struct dlerror_state state) {
  while (dlerror()) {}
  if (state.slot) *state.slot = state.saved;
}

static void *private_symbol(const char *name) {
  return dlvsym ? dlvsym(RTLD_DEFAULT, name, "GLIBC_PRIVATE") : NULL;
}

void libraries_start(void) {
  if (!_DYNAMIC || !dlopen || !dlsym || !dlerror) return;
  loader = dlsym(RTLD_DEFAULT, "_r_debug");
  if (!loader) {
    dlerror();
    return;
  }
  for (const struct link_map *map = loader->r_map; map; map = map->l_next) {
    bool is_ours = map->l_ld == _DYNAMIC;
    if (is_ours) own_path = map->l_name;
    if (is_ours || map->l_addr == loader->r_ldbase) last_permanent = map;
#ifdef PROF_STATIC_LIBRARY
    /* Linked into a library, the runtime's handlers must outlive that library's dlclose. */
    if (is_ours && map->l_name[0]) dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
#endif
  }
  void *state = private_symbol("__libc_dlerror_result");
  if (state) dlerror_state_offset = (intptr_t)state - (intptr_t)&errno;
  const struct {
    uint32_t bits, count, offset;
  } *field = private_symbol("_thread_db_pthread_start_routine");
  if (field) start_routine_offset = field->offset;
  *(void **)&find_object = dlsym(RTLD_DEFAULT, "_dl_find_object");
  dlerror();
}

bool libraries_started_this_thread(uintptr_t code) {
  /* struct dl_find_object, which is only in glibc 2.35 and later. */
  struct {
    uint64_t flags;
    uintptr_t start, end;
    uint64_t rest[16];
  } library;
  if (!start_routine_offset || !find_object || find_object((void *)code, &library) != 0)
    return false;
  uintptr_t routine = *(const uintptr_t *)(pthread_self() + start_routine_offset);
  return routine >= library.start && routine < library.end;
}

/* A thread that held one of the loader's locks at a fork would leave it held in the child. */
static bool enter_loader(void) {
  atomic_fetch_add(&threads_in_loader, 1);
  if (!atomic_load(&forks_in_progress) && loader->r_state == RT_CONSISTENT) return true;
  atomic_fetch_sub(&threads_in_loader, 1);
  return false;
}

static void leave_loader(void) { atomic_fetch_sub(&threads_in_loader, 1); }

struct search {
  const struct library_watch *watch;
  uint64_t loads;
  bool is_found;
  char path[PATH_MAX];
};

static bool matches(struct search *search, const char *path) {
  const char *slash = strrchr(path, '/'), *wanted = search->watch->file_name;
  size_t size = strlen(path) + 1;
  if (strncmp(slash ? slash + 1 : path, wanted, strlen(wanted)) != 0 || size > sizeof search->path)
    return false;
  memcpy(search->path, path, size);
  return search->is_found = true;
}

static int visit_library(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  struct search *search = context;
  search->loads = library->dlpi_adds;
  return search->loads == LOAD_RELAXED(search->watch->loads_seen) ||
         matches(search, library->dlpi_name);
}

static void search_libraries(struct search *search) {
  search->is_found = false;
  search->loads = LOAD_RELAXED(search->watch->loads_seen);
  if (!lock_may_be_orphaned) {
    dl_iterate_phdr(visit_library, search);
    return;
  }
  for (const struct link_map *map = last_permanent; map && !matches(search, map->l_name);)
    map = map->l_next;
}

static bool bind_symbols(const struct library_watch *watch, const char *path, void *table) {
  struct dlerror_state state = set_dlerror_aside();
  void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  for (size_t i = 0; library && i < watch->symbol_count; i++) {
    void *symbol = dlsym(library, watch->symbols[i].name);
    memcpy((char *)table + watch->symbols[i].offset, (const void *)&symbol, sizeof symbol);
  }
  restore_dlerror(state);
  return library;
}

bool libraries_bind(struct library_watch *watch, void *table) {
  if (!last_permanent) return false;
  bool has_looked = LOAD_RELAXED(watch->loads_seen);
  if (has_looked && !__atomic_load_n(&last_permanent->l_next, __ATOMIC_RELAXED)) return false;
  if (!enter_loader()) return false;
  struct search search;
  search.watch = watch;
  search_libraries(&search);
  if (!search.is_found) STORE_RELAXED(watch->loads_seen, search.loads);
  bool is_bound = search.is_found && bind_symbols(watch, search.path, table);
  leave_loader();
  return is_bound;
}

static void *open_beside_runtime(const char *file_name) {
  char path[PATH_MAX];
  const char *slash = strrchr(own_path, '/');
  size_t folder_size = slash ? (size_t)(slash + 1 - own_path) : 0,
         name_size = strlen(file_name) + 1;
  if (!slash || folder_size + name_size > sizeof path) return NULL;
  memcpy(path, own_path, folder_size);
  memcpy(path + folder_size, file_name, name_size);
  return dlopen(path, RTLD_NOW);
}

void *libraries_load_own(const char *file_name, const char *symbol, char error[LOAD_ERROR_SIZE]) {
  error[0] = '\0';
  if (!loader) {
    strncat(error, "the program is static", LOAD_ERROR_SIZE - 1);
    return NULL;
  }
  struct dlerror_state state = set_dlerror_aside();
  void *library = open_beside_runtime(file_name);
  if (!library) library = dlopen(file_name, RTLD_NOW);
  void *address = library ? dlsym(library, symbol) : NULL;
  const char *reason = address ? NULL : dlerror();
  if (reason) strncat(error, reason, LOAD_ERROR_SIZE - 1);
  restore_dlerror(state);
  return address;
}

void libraries_before_fork(void) {
  atomic_fetch_add(&forks_in_progress, 1);
  for (unsigned attempt = 0; atomic_load(&threads_in_loader) && attempt < SYSTEM_NAPS_PER_SECOND;)
    system_nap(attempt++);
}

void libraries_after_fork(bool is_child) {
  if (is_child) {
    lock_may_be_orphaned |= !&__libc_single_threaded || !__libc_single_threaded;
    atomic_store(&threads_in_loader, 0);
    atomic_store(&forks_in_progress, 0);
  } else {
    atomic_fetch_sub(&forks_in_progress, 1);
  }
}
