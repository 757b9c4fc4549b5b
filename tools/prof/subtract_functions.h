/* The samples and counted calls between two profiles of one run. */
#ifndef PROF_TOOL_SUBTRACT_FUNCTIONS_H
#define PROF_TOOL_SUBTRACT_FUNCTIONS_H

#include "profile/profile.h"

/* Changes `later` into the difference. `ranges` has its index, or PROFILE_NONE, for each range of
 * `earlier`. False if the two name their samples too differently for that. */
bool subtract_functions(struct profile *later, const struct profile *earlier,
                        const uint32_t *ranges);

#endif
