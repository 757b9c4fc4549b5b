/* Times the program's CUDA calls, from CUPTI's callbacks. Thread-safe. */
#ifndef PROF_CUPTI_CALL_TIMES_H
#define PROF_CUPTI_CALL_TIMES_H

#include <cupti_callbacks.h>
#include <stdbool.h>

/* For the entry and the exit of every call of the driver's and of cudart's. */
void call_times_observe(bool is_driver, CUpti_CallbackId id, const CUpti_CallbackData *call);

#endif
