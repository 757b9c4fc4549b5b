/* How much each range allocated, and how far memory rose during it. The level is that of the whole
 * process. Safe on any thread. */
#ifndef PROF_FEATURES_MEMORY_H
#define PROF_FEATURES_MEMORY_H

#include "profile/profile.h"

/* An allocation, or with a negative size a release. */
void memory_change_level(enum memory_kind kind, int64_t bytes);

/* An allocation on the host that is also counted. */
void memory_add_heap_block(uint64_t bytes);

/* Starts tracking before the first allocation. */
void memory_track(enum memory_kind kind);

#endif
