/* Room for the observers' own data. Each kind of object below ends in `slots`: zeroed bytes, of
 * which every observer may have a part. See SLOT in observer.h. */
#ifndef PROF_RECORD_SLOTS_H
#define PROF_RECORD_SLOTS_H

#include "base/memory.h"

enum slot_kind {
  PER_RECORDER,
  PER_RANGE,
  PER_NODE,
  PER_STATS,
  PER_LABEL,
  PER_TASK,
  SLOT_KIND_COUNT
};

#define SLOTS _Alignas(8) char slots[]

/* The size of each kind's slots. It is constant from before the first object is made. */
extern HIDDEN size_t slot_bytes[SLOT_KIND_COUNT];

/* Zeroed memory from an arena or, with none, permanent memory. NULL, after a warning, if memory ran
 * out. Keeps errno. */
void *record_allocate(struct arena *arena, size_t size);

#define ALLOCATE_WITH_SLOTS(arena, type, kind)                                                     \
  ((type *)record_allocate(arena, sizeof(type) + slot_bytes[kind]))

#endif
