/* Uses the dynamic loader without disturbing the program's own use of it. Safe on any thread after
 * libraries_start. */
#ifndef PROF_BASE_LOADER_H
#define PROF_BASE_LOADER_H

#include "base/compiler.h"

void libraries_start(void);

struct symbol_request {
  const char *name;
  size_t offset; /* of the function pointer that receives it */
};

/* False in a static program. */
bool libraries_can_load(void);

/* Whether the loader exists, and is not loading or unloading. Takes no lock. */
bool libraries_are_settled(void);

/* One of glibc's own, or NULL. Only at the start, since it clears dlerror. */
void *libraries_private_symbol(const char *name);

/* Fills `table` from a library that is already loaded, with NULL for a symbol that it lacks, and
 * keeps it loaded for good. The thread's dlerror state is kept. */
bool libraries_bind(const char *soname, const struct symbol_request *symbols, size_t count,
                    void *table);

/* Whether the calling thread's start routine is in the same library as `code`. Takes no lock. */
bool libraries_started_this_thread(uintptr_t code);

enum { LOAD_ERROR_SIZE = 256 };

/* A symbol of a library that lies beside the runtime, or else on the library path. If there is
 * none, the result is NULL and `error` says why. The thread's dlerror state is kept. */
void *libraries_load_own(const char *file_name, const char *symbol, char error[LOAD_ERROR_SIZE]);

/* Put these around a call into a loaded library that may itself use the loader. */
struct dlerror_state {
  void **slot;
  void *saved;
};
struct dlerror_state libraries_set_dlerror_aside(void);
void libraries_restore_dlerror(struct dlerror_state state);

#endif
