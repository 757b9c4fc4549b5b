/* The part of a merge that adds up functions and samples. */
#ifndef PROF_TOOL_MERGE_FUNCTIONS_H
#define PROF_TOOL_MERGE_FUNCTIONS_H

#include "profile/function_table.h"

/* `ranges` gives the merged index of each of the part's ranges. False if a sum is too large. */
bool merge_functions(struct function_table *table, const struct profile *part,
                     const uint32_t *ranges, struct scratch *scratch);

#endif
