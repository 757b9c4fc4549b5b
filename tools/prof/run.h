/* What prof run lends to prof compare. */
#ifndef PROF_TOOL_RUN_H
#define PROF_TOOL_RUN_H

#include "preloading.h"

/* Runs the command once as prof run does, but with no report unless PROF_REPORT asks for one.
 * Returns its exit status, or 128 plus a signal that ended it or stopped prof. `path` is where its
 * profile is saved. */
int run_for_profile(char **command, const char *folder, const struct preloading *preloading,
                    const char **path);

#endif
