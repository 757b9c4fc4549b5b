/* Shell patterns. libc's fnmatch may allocate and lock, so a signal handler could not use it. */
#ifndef PROF_BASE_GLOB_H
#define PROF_BASE_GLOB_H

#include "base/compiler.h"

/* Knows *, ?, [a-z], [!a-z] and backslash. A ? or a set stands for one byte. Pure. */
bool glob_matches(const char *pattern, const char *text);

#endif
