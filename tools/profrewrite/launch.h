/* profrewrite COMPILER ...: runs the compiler on rewritten text, and links the runtime. */
#ifndef PROFREWRITE_LAUNCH_H
#define PROFREWRITE_LAUNCH_H

#include "words.h"

/* Returns the exit status. */
int launch(const struct words *command, const struct words *options);

#endif
