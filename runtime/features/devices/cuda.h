/* The CUDA back end: decides when the driver may be called. It also starts and stops the CUDA
 * profiler with recording. Safe on any thread. */
#ifndef PROF_FEATURES_DEVICES_CUDA_H
#define PROF_FEATURES_DEVICES_CUDA_H

#include "features/devices/backend.h"

extern HIDDEN const struct device_backend cuda_backend;

/* False in a host function, and once the program is exiting. */
bool cuda_may_be_called(struct recorder *thread);

#endif
