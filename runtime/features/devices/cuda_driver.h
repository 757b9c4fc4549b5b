/* Waits for CUDA devices through the driver, beneath cudart, which is often linked statically and
 * whose every call may create a context. It uses only a driver that the program has loaded, never
 * initialises it, and keeps no context between calls. Safe on any thread. */
#ifndef PROF_DEVICES_CUDA_DRIVER_H
#define PROF_DEVICES_CUDA_DRIVER_H

#include "features/devices/backend.h"

/* Attaches to the driver, once the program has loaded it. */
void cuda_attach(bool is_in_constructor);
bool cuda_is_attached(void);

/* Whether the driver is attached and the program has initialised it. */
bool cuda_is_initialised(void);

/* Whether the driver made the calling thread, as it does to run host functions. No CUDA call. */
bool cuda_started_this_thread(void);

/* Waits for the thread's current context. With `for_all_devices`, or with no current context, waits
 * for the primary context of every device in use too. */
enum wait_result cuda_wait(bool for_all_devices);

/* The thread's CUcontext, or NULL. */
void *cuda_current_context(void);

/* Needs a current context. */
void cuda_switch_profiler(bool is_on);

#endif
