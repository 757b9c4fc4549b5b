/* Devices, their primary contexts, and each thread's stack of current contexts. */
#ifndef CONTEXTS_H
#define CONTEXTS_H

#include "simulator.h"

CUcontext contexts_current(void);

/* Fails if the profiler has left a push or a retain on this thread. */
void contexts_check_nothing_borrowed(const char *function);

#endif
