/* Work that ranges cause: kernels, device time, copies and allocations. A device reports it late,
 * on a thread of its own, so these figures belong to the process and not to a recorder. */
#ifndef PROF_WORK_WORK_H
#define PROF_WORK_WORK_H

#include "profile/profile.h"

struct work {
  _Atomic uint64_t amounts[WORK_KIND_COUNT];
  struct busy_time *busy; /* a label's; used only by work_add_busy_time */
  struct work *next;
};

/* Where some work was asked for. It stays valid for good. */
struct work_origin {
  const struct label_path *labels; /* those open on the thread, each once */
  struct work *of_node;            /* of the innermost range's tree node; may be NULL */
  uint64_t epoch;
  bool is_recorded;
};

/* That of the calling thread, now. */
struct work_origin work_origin_here(void);

/* False for work that was asked for while recording was off, or before a reset. */
bool work_is_recorded(const struct work_origin *origin);

/* Adds to every label of the origin, to its node, and to the whole. Safe on any thread. */
void work_add(const struct work_origin *origin, enum work_kind kind, uint64_t amount);

/* Likewise, except that time in which a label has already kept that device busy is not added again.
 * One thread at a time. */
void work_add_busy_time(const struct work_origin *origin, uint32_t device, uint64_t start_ns,
                        uint64_t end_ns);

/* Adds the figures to `amounts`. NULL is no work. */
void work_read(const struct work *work, uint64_t amounts[WORK_KIND_COUNT]);
const struct work *work_of_whole(void);

void work_reset(void);

#endif
