/* Which ranks the files of a merge are from, and whether any is there twice. */
#ifndef PROF_TOOL_RANK_LIST_H
#define PROF_TOOL_RANK_LIST_H

#include "profile/profile.h"

/* Starts as {0}. */
struct rank_list {
  struct entry *entries;
  size_t count;
  const char *path_with_no_rank;
};

void rank_list_add(struct rank_list *list, const char *path, const struct profile *profile);

/* Sets the ranks of `merged`, or fails if the files do not belong together. */
void rank_list_finish(struct rank_list *list, struct profile *merged);

#endif
