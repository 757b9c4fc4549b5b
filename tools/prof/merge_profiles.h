/* Adds profiles up, one at a time. Each function fails on bad input. */
#ifndef PROF_TOOL_MERGE_PROFILES_H
#define PROF_TOOL_MERGE_PROFILES_H

#include "profile/profile.h"

struct merger *merger_new(void);

/* Keeps nothing of the part, and may use its scratch. The path is for messages, and must last. */
void merger_add(struct merger *merger, const char *path, const struct profile *part,
                struct scratch *scratch);

/* The result has no figures for threads. */
struct profile *merger_finish(struct merger *merger);

#endif
