/* The runtime's memory, which comes from mmap and never from the program's malloc. All of it is
 * zeroed, and a failure gives NULL. Nothing here takes a lock, so it is safe in signal handlers
 * and after fork. An arena or a scratch belongs to one thread at a time. */
#ifndef PROF_BASE_MEMORY_H
#define PROF_BASE_MEMORY_H

#include "base/compiler.h"

enum { CACHE_LINE = 64 };

/* Memory that is never freed, so that a stale pointer to it is always safe to read. */
void *memory_permanent(size_t size);

/* The same in whole pages, for buffers and stacks, which do not make a report any larger. */
void *memory_pages(size_t size);

/* Permanent memory that shares no cache line with another thread's. */
struct arena {
  char *next;
  size_t left;
  struct scratch *scratch; /* if set, the memory comes from there instead */
};
void *arena_allocate(struct arena *arena, size_t size);

/* Memory for one report, freed all at once. Starts as {0}. */
struct scratch {
  struct scratch_block *blocks;
  struct arena rest;
};
void *scratch_allocate(struct scratch *scratch, size_t count, size_t size);
void scratch_free(struct scratch *scratch);

#endif
