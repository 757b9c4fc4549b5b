/* Where the calling thread's own stack lies. pthread_getattr_np would say, but it calls malloc.
 * Safe in signal handlers; may set errno. */
#ifndef PROF_BASE_STACK_BOUNDS_H
#define PROF_BASE_STACK_BOUNDS_H

#include "base/compiler.h"

struct stack_bounds {
  uintptr_t top, size;
};
struct stack_bounds stack_bounds_of_caller(void);

#endif
