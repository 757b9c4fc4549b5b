/* The names that a program gives its threads for a profiler alone, as through NVTX. They take the
 * place of the kernel's. Lock-free, so safe on any thread. */
#ifndef PROF_SUPPORT_THREAD_NAMES_H
#define PROF_SUPPORT_THREAD_NAMES_H

#include "base/compiler.h"

void thread_names_give(uint32_t thread_id, const char *name);

/* The latest one given, or else `otherwise`. */
const char *thread_name_given(uint32_t thread_id, const char *otherwise);

#endif
