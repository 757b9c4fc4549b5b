/* Which ranks the files of a merge are from, and whether any is there twice. */
#ifndef PROF_TOOL_ROLL_CALL_H
#define PROF_TOOL_ROLL_CALL_H

#include "report/profile.h"

/* Starts as {0}. */
struct roll_call {
  struct answer *answers;
  size_t count;
  const char *path_with_no_rank;
};

void roll_call_add(struct roll_call *roll, const char *path, const struct profile *profile);

/* Sets the ranks of `merged`, or fails if the files do not belong together. */
void roll_call_finish(struct roll_call *roll, struct profile *merged);

#endif
