/* Decides when a range waits for a device, and for which. Safe on any thread. */
#ifndef PROF_DEVICES_DEVICES_H
#define PROF_DEVICES_DEVICES_H

#include "profile/profile.h"

/* Whether a thread may call CUDA. It starts zeroed. */
struct sync_thread {
  unsigned host_functions; /* in progress */
  enum { THREAD_UNKNOWN, THREAD_OF_PROGRAM, THREAD_OF_DRIVER } owner;
};

void sync_start(void);

/* cudart loads the driver at its first call, which may come at any time. Returns true when there
 * is no need to look again. */
bool sync_look_for_driver(void);

void sync_wait(struct sync_thread *thread);

/* False in a host function, and once the program is exiting. */
bool sync_allows_cuda(struct sync_thread *thread);

void sync_set_callback(void (*callback)(void *context), void *context);

/* Asks for cuProfilerStart or cuProfilerStop, which the next sync_switch_profiler that finds a
 * context makes. Returns whether there is a driver to make it on. */
bool sync_request_profiler(bool is_on);
void sync_switch_profiler(struct sync_thread *thread);

/* The program is exiting, when CUDA calls are undefined. */
void sync_stop(void);

struct profile_waits sync_waits(void);
void sync_reset(void);

void sync_before_fork(void);
void sync_after_fork_in_child(void);

#endif
