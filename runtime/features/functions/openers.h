/* Joins the stacks of OpenMP workers to those of the threads that opened their regions. A worker's
 * sample knows the opener's ranges, but not the functions between them. */
#ifndef PROF_FEATURES_FUNCTIONS_OPENERS_H
#define PROF_FEATURES_FUNCTIONS_OPENERS_H

#include "features/sampling/stacks.h"
#include "profile/function_table.h"

/* For each wanted node of ENTRY_INHERITED, gives the node where samples most often met that range
 * on its own thread, under the same ranges. Otherwise 0. NULL if memory ran out. */
const uint32_t *openers_find(struct function_table *table, const struct stack_node *nodes,
                             const bool *is_wanted, uint32_t count);

#endif
