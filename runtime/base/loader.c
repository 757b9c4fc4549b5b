#include "base/loader.h"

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

static const struct r_debug *loader;
static const char *own_path = "";

/* glibc keeps dlerror's state in a thread-local pointer, at this distance from errno; or 0. */
static intptr_t dlerror_state_offset;

/* From what glibc tells debuggers of a thread's descriptor; or 0. */
static uint32_t start_routine_offset;
static int (*find_object)(void *address, void *result);

struct dlerror_state libraries_set_dlerror_aside(void) {
  if (!dlerror_state_offset) return (struct dlerror_state){0};
  void **slot = (void **)((intptr_t)&errno + dlerror_state_offset);
  struct dlerror_state state = {slot, *slot};
  *slot = NULL;
  return state;
}

void libraries_restore_dlerror(struct dlerror_state state) {
  while (dlerror()) {}
  if (state.slot) *state.slot = state.saved;
}

void *libraries_private_symbol(const char *name) {
  void *symbol = dlvsym ? dlvsym(RTLD_DEFAULT, name, "GLIBC_PRIVATE") : NULL;
  if (!symbol) dlerror();
  return symbol;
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
    /* Linked into a library, the runtime's handlers must outlive that library's dlclose. */
    if (is_ours && map->l_name[0]) dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
  void *state = libraries_private_symbol("__libc_dlerror_result");
  if (state) dlerror_state_offset = (intptr_t)state - (intptr_t)&errno;
  const struct {
    uint32_t bits, count, offset;
  } *field = libraries_private_symbol("_thread_db_pthread_start_routine");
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

bool libraries_can_load(void) { return loader; }
bool libraries_are_settled(void) { return loader && loader->r_state == RT_CONSISTENT; }

bool libraries_bind(const char *soname, const struct symbol_request *symbols, size_t count,
                    void *table) {
  sigset_t signals; /* a handler that jumped out would leave the loader locked */
  system_block_signals(&signals);
  struct dlerror_state state = libraries_set_dlerror_aside();
  void *library = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  for (size_t i = 0; library && i < count; i++) {
    void *symbol = dlsym(library, symbols[i].name);
    memcpy((char *)table + symbols[i].offset, (const void *)&symbol, sizeof symbol);
  }
  libraries_restore_dlerror(state);
  system_restore_signals(&signals);
  return library;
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
  struct dlerror_state state = libraries_set_dlerror_aside();
  void *library = open_beside_runtime(file_name);
  if (!library) library = dlopen(file_name, RTLD_NOW);
  void *address = library ? dlsym(library, symbol) : NULL;
  const char *reason = address ? NULL : dlerror();
  if (reason) strncat(error, reason, LOAD_ERROR_SIZE - 1);
  libraries_restore_dlerror(state);
  return address;
}
