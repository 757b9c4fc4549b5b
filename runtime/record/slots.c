#include "record/slots.h"

#include <errno.h>

#include "record/limits.h"

size_t slot_bytes[SLOT_KIND_COUNT];

void *record_allocate(struct arena *arena, size_t size) {
  int saved_errno = errno;
  void *memory = arena ? arena_allocate(arena, size) : memory_permanent(size);
  errno = saved_errno;
  if (!memory) limit_out_of_memory();
  return memory;
}
