/* Tells each recorder the highest level that memory has reached since it last asked. Raising the
 * mark costs the same however many threads there are. Lock-free, so safe on any thread. */
#ifndef PROF_FEATURES_MEMORY_WATER_MARKS_H
#define PROF_FEATURES_MEMORY_WATER_MARKS_H

#include "profile/profile.h"

#define NO_WATER_MARK INT64_MIN

/* For every recorder. */
void water_marks_raise(enum memory_kind kind, int64_t level);

/* The mark of the recorder with that index. Taking it clears it, and needs that recorder's claim.
 */
int64_t water_marks_take(enum memory_kind kind, uint32_t recorder);
int64_t water_marks_peek(enum memory_kind kind, uint32_t recorder);

#endif
