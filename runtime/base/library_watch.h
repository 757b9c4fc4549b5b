/* Notices when the program loads a library. It takes none of the loader's locks: a range may hold a
 * lock of the program's, be in a signal handler, or be left by a jump. Safe on any thread. */
#ifndef PROF_BASE_LIBRARY_WATCH_H
#define PROF_BASE_LIBRARY_WATCH_H

#include "base/compiler.h"

struct library_watch {
  const char *file_name;      /* a version may follow it */
  _Atomic uint64_t absent_at; /* the count of loads when it was last found absent */
};

/* From a constructor, where the loader's lock is safe to take. */
void watch_start(struct library_watch *watch);

/* Whether the library is loaded, and `bind` accepts it. Costs a few reads of memory, unless
 * something has been loaded since the last call. */
bool watch_finds_library(struct library_watch *watch, bool (*bind)(void *table), void *table);

#endif
