/* The counts of calls that instrumented code keeps by itself; see struct prof_abi_counted_file.
 * Safe on any thread. */
#ifndef PROF_FEATURES_CALL_COUNTS_H
#define PROF_FEATURES_CALL_COUNTS_H

#include "base/memory.h"

struct counted_function {
  const char *label, *symbol, *file;
  uint32_t line;
  uint64_t calls;
};

/* In `scratch`; those with no calls too. Safe in signal handlers. False if memory ran out. */
bool call_counts_read(struct scratch *scratch, struct counted_function **functions, size_t *count);

#endif
