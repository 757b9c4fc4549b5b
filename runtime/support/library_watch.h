/* Notices when the program loads a library. It takes none of the loader's locks: a range may hold a
 * lock of the program's, be in a signal handler, or be left by a jump. Safe on any thread. */
#ifndef PROF_SUPPORT_LIBRARY_WATCH_H
#define PROF_SUPPORT_LIBRARY_WATCH_H

#include "support/loader.h"

struct library_watch {
  const char *file_name;                /* matched anywhere in a library's path */
  bool (*bind)(bool is_in_constructor); /* called when it is found; false means to keep watching */
  /* The end of the loader's list at the last look, and an address in that library. */
  const struct link_map *_Atomic last;
  const void *_Atomic last_address;
};

/* It costs a few reads of memory, unless something has been loaded or unloaded since the last call.
 * Only in a constructor does it take the loader's lock. */
void library_watch_poll(struct library_watch *watch, bool is_in_constructor);

#endif
