/* What the devices did for one tree node or a whole run, by name: each kernel, each kind of copy,
 * and fills. It runs beside the host, so it is no part of any node's Total. */
#ifndef PROF_PROFILE_DEVICE_WORK_H
#define PROF_PROFILE_DEVICE_WORK_H

#include "base/memory.h"

struct device_work {
  const char *name;
  uint64_t count, total_ns; /* work that overlaps is added up in full */
  uint64_t bytes;           /* 0 for a kernel */
  struct device_work *next;
};

/* How a kernel was launched. All zeros if that is not known. */
struct launch_shape {
  uint32_t grid[3], block[3];
  uint32_t registers;    /* for each thread */
  uint32_t shared_bytes; /* for each block, static and dynamic together */
};

bool launch_shapes_are_equal(const struct launch_shape *a, const struct launch_shape *b);

/* The entry with that name. A new one is zeroed, and has its own copy of the name. NULL if memory
 * ran out. */
struct device_work *device_work_entry(struct device_work **list, const char *name,
                                      struct scratch *scratch);

/* Adds `item`, and the rest of its list, to the entries of the same names. False if memory ran out.
 */
bool device_work_add(struct device_work **list, const struct device_work *item,
                     struct scratch *scratch);

/* Lists the entries with the longest first, and ends with NULL. NULL if memory ran out. */
const struct device_work **device_work_by_time(const struct device_work *list,
                                               struct scratch *scratch);

#endif
