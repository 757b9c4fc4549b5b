/* Measures what a range costs, by running the real code on a recorder that nothing else knows. Safe
 * on any thread and in signal handlers. */
#ifndef PROF_SNAPSHOT_OVERHEAD_H
#define PROF_SNAPSHOT_OVERHEAD_H

#include "profile/profile.h"

/* For a profile that covers the time from `since_ns` on. The costs are 0 if memory ran out. */
struct profile_overhead own_cost_measure(const struct profile *profile, uint64_t since_ns,
                                         struct scratch *scratch);

#endif
