/* Takes what a view hides out of a profile, so that a page that is shared does not hold it. */
#ifndef PROF_TOOL_REDACT_H
#define PROF_TOOL_REDACT_H

#include "profile/profile.h"

/* The hidden branches under each parent become one, named "(not shown)", so all that stays keeps
 * its true Self, Total and marks. A hidden label stays only if a branch that is shown has it. */
void redact(struct profile *profile);

#endif
