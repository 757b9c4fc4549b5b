/* Uses the dynamic loader without disturbing the program's own use of it. Safe on any thread after
 * loader_start. */
#ifndef PROF_SUPPORT_LOADER_H
#define PROF_SUPPORT_LOADER_H

#include <link.h>

#include "base/compiler.h"
#include "support/library_search.h"
#include "support/preload.h"

void loader_start(void);

/* What the loader tells debuggers; NULL in a static program. */
extern HIDDEN const struct r_debug *loader_state;

/* The runtime's own entry in the loader's list of libraries. It is never unloaded. */
extern HIDDEN const struct link_map *loader_own_library;

/* dlopen, where loader_state is set. A static link warns of any reference to that name. */
extern HIDDEN void *(*loader_open)(const char *name, int flags);

/* NULL unless libprofpreload.so is there. */
extern HIDDEN struct preload *loader_preload;

/* The library that holds an address, once it is ready to run; none before glibc 2.35. It takes no
 * lock. */
const struct link_map *loader_library_at(const void *address);

/* These work with any glibc, for an address that no thread can unload meanwhile, such as one on the
 * caller's stack. Before 2.35 they miss a position-dependent executable. They take no lock, and may
 * set errno. */
bool loader_find_in_use(const void *address, struct loaded_library *found);
const struct link_map *loader_library_in_use(const void *address);

/* Whether the library that holds an address was loaded after the runtime had started. Call it only
 * from a constructor. */
bool loader_came_later(const void *address);

/* Runs a function that calls the loader, and waits for it. Any such call clears the thread's
 * dlerror, so it runs on a short-lived thread. Not needed in a constructor. Keeps errno. */
void loader_run_aside(void (*function)(void *context), void *context);

/* A table of functions from libprofcupti.so, which holds all that needs the CUDA toolkit, and is
 * built and shipped with the runtime. Else NULL, after a warning that names `feature`, such as
 * "PROF_GPU=1". It calls the loader. */
const void *loader_module_table(const char *table_name, const char *feature);

#endif
