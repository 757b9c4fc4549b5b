/* Decides when a range waits for a device, and for which. Safe on any thread. */
#ifndef PROF_GPU_SYNC_H
#define PROF_GPU_SYNC_H

#include "base/compiler.h"

void sync_start(void);

/* cudart loads the driver at its first call, which may come at any time. Returns true when there
 * is no need to look again. */
bool sync_look_for_driver(void);

void sync_wait(void);

void sync_set_callback(void (*callback)(void *context), void *context);

/* The program is exiting, when CUDA calls are undefined. */
void sync_stop(void);

void sync_before_fork(void);
void sync_after_fork_in_parent(void);
void sync_after_fork_in_child(void);

#endif
