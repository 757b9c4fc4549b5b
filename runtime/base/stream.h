/* Opens and writes files whose reader may be slow or absent, such as pipes and terminals. These
 * wait for as long as it takes, unless the process has been told to end. They raise no signal, and
 * are safe in signal handlers. */
#ifndef PROF_BASE_STREAM_H
#define PROF_BASE_STREAM_H

#include "base/compiler.h"

/* Returns a descriptor for writing, or -1 with errno. */
int stream_open(const char *path, int flags);

/* Returns 0 or an errno value, which is ETIMEDOUT if the reader was given up on. */
int stream_write(int descriptor, const char *bytes, size_t size);

#endif
