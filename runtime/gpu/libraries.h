/* Watches for a library that the program loads, and looks inside it, without disturbing the
 * program's use of the dynamic loader. Safe on any thread after libraries_start. */
#ifndef PROF_GPU_LIBRARIES_H
#define PROF_GPU_LIBRARIES_H

#include "base/compiler.h"

void libraries_start(void);

struct symbol_request {
  const char *name;
  size_t offset; /* of the function pointer that receives it */
};

struct library_watch {
  const char *file_name; /* a version may follow it */
  const struct symbol_request *symbols;
  size_t symbol_count;
  _Atomic uint64_t loads_seen; /* starts 0 */
};

/* If the program has loaded the library, fills `table` from it, with NULL for a symbol that it
 * lacks, and keeps it loaded for good. Until then this takes no lock in a program that has not used
 * dlopen, and makes no system call in any. The thread's dlerror state is kept. */
bool libraries_bind(struct library_watch *watch, void *table);

/* Whether the calling thread's start routine is in the same library as `code`. Takes no lock. */
bool libraries_started_this_thread(uintptr_t code);

enum { LOAD_ERROR_SIZE = 256 };

/* A symbol of a library that lies beside the runtime, or else on the library path. If there is
 * none, the result is NULL and `error` says why. The thread's dlerror state is kept. */
void *libraries_load_own(const char *file_name, const char *symbol, char error[LOAD_ERROR_SIZE]);

void libraries_before_fork(void);
void libraries_after_fork(bool is_child);

#endif
