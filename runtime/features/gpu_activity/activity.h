/* PROF_GPU=1: takes in what the devices did, and keeps the table of kernels. */
#ifndef PROF_GPU_ACTIVITY_ACTIVITY_H
#define PROF_GPU_ACTIVITY_ACTIVITY_H

#include "base/memory.h"
#include "profile/profile.h"

void activity_start(void);
void activity_stop_in_child(void);

/* Before a report from a running program. Not for signal handlers. */
void activity_flush(void);

/* Fills `profile->gpu`, given its `moment`. Safe in signal handlers. False if memory ran out. */
bool activity_describe(struct profile *profile, struct scratch *scratch);

void activity_reset(void);

#endif
