/* Waits for CUDA devices through the driver, beneath cudart, which is often linked statically and
 * whose every call may create a context. It uses only a driver that the program has loaded, never
 * initialises it, and keeps no context between calls. Safe on any thread. */
#ifndef PROF_GPU_CUDA_DRIVER_H
#define PROF_GPU_CUDA_DRIVER_H

#include "base/compiler.h"

/* Returns true once the program has loaded the driver. */
bool cuda_attach(void);

/* Whether the driver is attached and the program has initialised it. */
bool cuda_is_initialised(void);

/* Waits for the thread's current context. With `for_all_devices`, or with no current context, waits
 * for the primary context of every device in use too. Returns whether there was any context. */
bool cuda_wait(bool for_all_devices);

#endif
