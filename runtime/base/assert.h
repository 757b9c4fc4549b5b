/* Invariants. Debug and sanitizer builds check them. A release does not, since the profiler must
 * never be what ends a program. */
#ifndef PROF_BASE_ASSERT_H
#define PROF_BASE_ASSERT_H

#if defined(PROF_SANITIZED) || !defined(NDEBUG)
#include "base/standard_error.h"
#define ASSERT(condition)                                                                          \
  ((condition)                                                                                     \
       ? (void)0                                                                                   \
       : (warn("%s:%d: assertion failed: %s", __FILE__, __LINE__, #condition), __builtin_trap()))
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
