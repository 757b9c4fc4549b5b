/* A callback of the program's and its context, which are read and written atomically as a pair.
 * Safe on any thread and in signal handlers. */
#ifndef PROF_BASE_CALLBACK_H
#define PROF_BASE_CALLBACK_H

#include "base/compiler.h"

struct callback {
  void (*function)(void); /* to be cast to its true type; may be NULL */
  void *context;
};

/* Starts as {0}. */
struct shared_callback {
  _Atomic uint64_t version; /* odd while the pair changes */
  void (*_Atomic function)(void);
  void *_Atomic context;
};

struct callback callback_read(struct shared_callback *shared);
void callback_write(struct shared_callback *shared, struct callback callback);

/* In a forked child, where the thread that was writing is gone. */
static inline void callback_unlock(struct shared_callback *shared) {
  STORE_RELAXED(shared->version, 0);
}

#endif
