/* What a gcc assumes unless it is told otherwise, as flags for Clang: its target, its version of
 * the language, and its system headers. */
#ifndef PROFREWRITE_GCC_DEFAULTS_H
#define PROFREWRITE_GCC_DEFAULTS_H

#include "words.h"

struct gcc_defaults {
  struct words before, after; /* the user's flags */
  const char *own_headers;    /* the folder that is left out of those, or NULL */
};

/* `command` begins with the gcc. */
struct gcc_defaults gcc_defaults_of(const struct words *command, bool is_cxx);

#endif
