/* Picks from gcc's flags those that Clang needs to read a source as gcc does. All others are left
 * out, so a flag that Clang does not know does no harm. */
#ifndef PROFREWRITE_FLAGS_H
#define PROFREWRITE_FLAGS_H

#include "words.h"

struct sorted_flags {
  struct words for_clang;
  struct words for_processor; /* -m flags, which may be newer than Clang */
  const char *source;         /* the last word that is no flag, or NULL */
};

/* For the words after the name of gcc, or of its cc1. */
struct sorted_flags flags_sort(char *const *words);

#endif
