/* Notices when the program loads a library. Looking takes none of the loader's locks: a range may
 * hold a lock of the program's, be in a signal handler, or be left by a jump. Safe on any thread.
 */
#ifndef PROF_SUPPORT_LIBRARY_WATCH_H
#define PROF_SUPPORT_LIBRARY_WATCH_H

#include "support/loader.h"

struct library_watch {
  const char *file_names[3]; /* each is matched anywhere in a library's path; some may be NULL */
  /* Called at each change of the loader's list while that has such a library. False asks to be
   * called again at the next poll. */
  bool (*bind)(bool is_in_constructor);
  atomic_bool is_added;
};

/* Each is added once, however often this is called. All share one poll, which
 * library_watch_observer makes at the start, for each module, and while threads record. */
void library_watch_add(struct library_watch *watch);

/* It costs a few reads of memory, unless something has been loaded or unloaded since the last call.
 * Only in a constructor does it take the loader's lock. */
void library_watch_poll(bool is_in_constructor);

#endif
