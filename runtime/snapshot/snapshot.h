/* Turns what the threads have recorded into a profile. Safe on any thread and in signal handlers.
 */
#ifndef PROF_SNAPSHOT_SNAPSHOT_H
#define PROF_SNAPSHOT_SNAPSHOT_H

#include "base/memory.h"
#include "profile/profile.h"

/* Open ranges are included as if they ended now, and stay open. The profile lives in `scratch`.
 * Returns false if memory ran out. */
enum snapshot_detail { SNAPSHOT_MERGED, SNAPSHOT_WITH_THREADS };
bool snapshot_take(struct profile *profile, enum snapshot_detail detail, struct scratch *scratch);

#endif
