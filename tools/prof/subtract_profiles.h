/* The profile of the interval between two profiles of one run. */
#ifndef PROF_TOOL_SUBTRACT_PROFILES_H
#define PROF_TOOL_SUBTRACT_PROFILES_H

#include "profile/profile.h"

struct named_profile {
  const char *name; /* for messages */
  struct profile profile;
};

/* Changes `later` into the difference, which has no figures for threads, and spoils `earlier`.
 * Fails if they do not belong together. */
void subtract_profiles(struct named_profile *later, struct named_profile *earlier);

#endif
