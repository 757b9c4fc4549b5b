/* Work that ranges cause: the WORK rows of figures.def, such as kernels and allocations. A device
 * reports it late, on a thread of its own, so it is kept for the process and not in a recorder. */
#ifndef PROF_FEATURES_WORK_H
#define PROF_FEATURES_WORK_H

#include "profile/profile.h"

/* Where some work was asked for. It stays valid for good. */
struct work_origin {
  struct label_list *begun, *ended; /* the labels open on the thread; see struct open_labels */
  struct work *of_node;             /* of the innermost range's tree node; may be NULL */
  uint64_t epoch;
  bool is_recorded;
};

/* The origin of work that the calling thread asks for now. */
struct work_origin work_origin_here(void);

/* The origin of work that belongs to no range. */
struct work_origin work_origin_outside(bool is_recorded);

/* The same for a recorder that is claimed or paused. */
struct recorder;
struct work_origin work_origin_of(struct recorder *recorder);

/* False for work that was asked for while recording was off, or before a reset. */
bool work_is_recorded(const struct work_origin *origin);

/* Adds to every label of the origin, to its node, and to the whole run. Safe on any thread. */
void work_add(const struct work_origin *origin, enum work_kind kind, uint64_t amount);

/* Likewise, except that time in which a label has already kept that device busy is not added again.
 * That takes a step for each open label. One thread at a time. */
void work_add_busy_time(const struct work_origin *origin, uint32_t device, uint64_t start_ns,
                        uint64_t end_ns);

#endif
