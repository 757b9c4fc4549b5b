/* Follows the graph captures that begin in code built without the plugin, such as PyTorch, by
 * redirecting its calls of CUDA. Unlike CUPTI, this takes nothing from the program's own profiler.
 * Safe on any thread. */
#ifndef PROF_FEATURES_DEVICES_CUDA_LIBRARIES_H
#define PROF_FEATURES_DEVICES_CUDA_LIBRARIES_H

#include "base/compiler.h"

/* Repeating this changes nothing. */
void cuda_libraries_follow(void);

/* Whether a framework may have begun a capture that nobody reported. It may call the driver. */
bool cuda_libraries_may_be_capturing(void);

/* Says whether something else reports every capture, as CUPTI does. */
void cuda_libraries_set_traced(bool is_on);

#endif
