/* The patterns of PROF_EXCLUDE. Once they are read, these are safe on any thread and in signal
 * handlers. */
#ifndef PROF_CONFIG_EXCLUSIONS_H
#define PROF_CONFIG_EXCLUSIONS_H

#include "base/words.h"

struct exclusion {
  const char *pattern;
  atomic_bool has_matched;
  struct exclusion *next;
};

/* From a list with commas into a `struct exclusion *`. A backslash keeps a comma in a pattern. */
bool exclusions_parse(struct word list, void *first);

bool exclusions_match(struct exclusion *first, const char *label);

#endif
