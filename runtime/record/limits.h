/* Limits on what is recorded, as docs/limits.md states them. Safe on any thread. */
#ifndef PROF_RECORD_LIMITS_H
#define PROF_RECORD_LIMITS_H

#include "base/compiler.h"

/* A limit is defined in the module that enforces it. `what` and `remedy` go into its warning. */
struct limit {
  uint32_t most;
  const char *what, *remedy;
  atomic_bool has_warned;
};

/* Each warns once. */
void limit_reached(struct limit *limit);
void limit_out_of_memory(void);

bool limit_was_reached(void);

#endif
