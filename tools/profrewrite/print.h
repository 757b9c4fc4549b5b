/* profrewrite FILE ...: prints the instrumented source. */
#ifndef PROFREWRITE_PRINT_H
#define PROFREWRITE_PRINT_H

#include "words.h"

/* `build_folder` may be NULL. Returns the exit status. */
int print_source(const char *file, const char *build_folder, char *const *flags,
                 const struct words *options);

#endif
