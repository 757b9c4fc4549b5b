/* What passes between the runtime and libprofpreload.so, which prof run preloads. That
 * library wraps a few functions of libc, to tell the runtime what only a compiler could otherwise.
 * The two are built and shipped together, so this is no public interface. */
#ifndef PROF_SUPPORT_PRELOAD_H
#define PROF_SUPPORT_PRELOAD_H

#include <stdint.h>

#include "support/foreign_marks.h"

/* These go the way of enum prof_abi_event. */
enum preload_event {
  PRELOAD_THREAD_MADE = 1000, /* the value is whether PRELOAD_THREAD_STARTED comes for it */
  PRELOAD_THREAD_STARTED,     /* on that thread, before its own code */
  PRELOAD_SIGNAL_STACK,       /* comes first; the value is the size */
  PRELOAD_EXITING_AT_ONCE,
  PRELOAD_FORKED, /* in the child, once fork has returned */
  PRELOAD_BEFORE_EXEC,
  PRELOAD_EXEC_FAILED,
  PRELOAD_RUNTIME_REPLACED, /* the program has a copy linked in, which takes over */
};

/* The library exports one as prof_preload, and the runtime fills it in. */
struct preload {
  uint64_t (*notify)(uint32_t event, uint64_t value);
  const struct foreign_marks *marks;
};

#endif
