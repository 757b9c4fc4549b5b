/* Runs prof-symbolize, which reads debug information, so that the runtime needs no library for
 * that. The program gets no SIGCHLD, and cannot wait for the child. Safe in signal handlers. */
#ifndef PROF_FEATURES_FUNCTIONS_SYMBOLIZER_H
#define PROF_FEATURES_FUNCTIONS_SYMBOLIZER_H

#include "base/memory.h"
#include "base/text.h"

/* Looks for the program. At the start. */
void symbolizer_find(void);

struct symbolizer_run {
  void (*write_request)(struct text *out, const void *context);
  const void *context;
  /* The reply, in the scratch. It is empty, after a warning, if there was none. */
  const char *reply, *reply_end;
};

void symbolizer_run(struct symbolizer_run *run, struct scratch *scratch);

/* The processor time of all its runs so far. A forked child forgets that. */
extern HIDDEN _Atomic uint64_t symbolizer_cpu_ns;

#endif
