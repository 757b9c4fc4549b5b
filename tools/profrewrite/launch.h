/* profrewrite COMPILER ...: runs the compiler with the marked code profiled. */
#ifndef PROFREWRITE_LAUNCH_H
#define PROFREWRITE_LAUNCH_H

#include "words.h"

/* Returns the exit status. */
int launch(const struct words *command, const struct words *options);

#endif
