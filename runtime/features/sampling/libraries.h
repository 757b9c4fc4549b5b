/* The executable and the libraries that samples have met. Each is noted when it is first met, so it
 * can still be named after a dlclose. Lock-free, and safe in signal handlers. */
#ifndef PROF_FEATURES_SAMPLING_LIBRARIES_H
#define PROF_FEATURES_SAMPLING_LIBRARIES_H

#include "base/compiler.h"

enum { LONGEST_BUILD_ID = 32 };

/* A file. It lasts for good, and is the same wherever and however often the file is loaded. */
struct library {
  const struct library *next;
  uint64_t name_hash;
  enum { LIBRARY_OTHER, LIBRARY_LIBC, LIBRARY_VDSO, LIBRARY_PROFILER } role;
  char build_id[2 * LONGEST_BUILD_ID + 1]; /* in hexadecimal; may be empty */
  char path[];
};

/* Where a library lies now. */
struct mapping {
  uintptr_t start, end, bias;
  const uint8_t *eh_frame_header; /* may be NULL */
  const struct library *library;
};

void libraries_start(void);

/* Sets `*mapping` to the one that holds the address, unless it is that already. False if none does.
 */
bool libraries_find(uintptr_t address, struct mapping *mapping);

#endif
