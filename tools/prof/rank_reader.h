/* Reads what a merged profile says of a range on its ranks. */
#ifndef PROF_TOOL_RANK_READER_H
#define PROF_TOOL_RANK_READER_H

#include "fields.h"
#include "profile/profile.h"

struct across_ranks read_across_ranks(struct fields *fields, const json_t *range);

#endif
