/* A lambda is named by its line, as in main::lambda@12, so an edit above it changes its name. This
 * finds the new name of each of the base's lambdas and unnamed classes. */
#ifndef PROF_TOOL_MOVED_LAMBDAS_H
#define PROF_TOOL_MOVED_LAMBDAS_H

#include "comparison.h"

/* Gives the base's ranges and functions their new names, and lists the moves in the comparison. */
void follow_moved_lambdas(struct comparison *comparison);

#endif
