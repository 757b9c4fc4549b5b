/* Adds profiles up, reading one at a time. */
#ifndef PROF_TOOL_MERGE_PROFILES_H
#define PROF_TOOL_MERGE_PROFILES_H

#include "profile/profile.h"

/* Fails on bad input. The result has no figures for threads. */
void merge_profiles(char *const *paths, size_t count, struct profile *merged);

#endif
