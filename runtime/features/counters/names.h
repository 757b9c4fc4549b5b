/* The names of the counters. They belong to the process, and are safe to use on any thread. */
#ifndef PROF_FEATURES_COUNTERS_NAMES_H
#define PROF_FEATURES_COUNTERS_NAMES_H

#include "base/compiler.h"

enum { MAX_COUNTERS = 256, NAME_CACHE_BITS = 10, LONGEST_SHORT_NAME = 8 };

struct counter {
  const char *name;
  uint32_t index; /* from 0, in order of first use; MAX_COUNTERS is "(other)" */
  bool is_short;
};

uint32_t counters_count(void);
const char *counter_name(uint32_t index);

/* Finds or makes it. NULL if memory ran out. */
const struct counter *counter_named(const char *name);

/* The counter last used with a name at this address, or NULL. A buffer may be reused and a library
 * unloaded, so its text must still be compared. */
extern HIDDEN const struct counter *_Atomic counter_cache[1 << NAME_CACHE_BITS];
ALWAYS_INLINE const struct counter *_Atomic *counter_cache_entry(const char *name) {
  return &counter_cache[hash_mix((uintptr_t)name) >> (64 - NAME_CACHE_BITS)];
}

/* For a short name this is quicker than a call of strcmp. */
ALWAYS_INLINE bool counter_has_short_name(const struct counter *counter, const char *name) {
#pragma GCC unroll 16
  for (size_t i = 0; i <= LONGEST_SHORT_NAME; i++) {
    if (UNLIKELY(counter->name[i] != name[i])) return false;
    if (!name[i]) break;
  }
  return true;
}

#endif
