/* Turns the addresses in sampled stacks into functions and lines. Safe in signal handlers. */
#ifndef PROF_FEATURES_FUNCTIONS_LOCATIONS_H
#define PROF_FEATURES_FUNCTIONS_LOCATIONS_H

#include "features/sampling/stacks.h"
#include "profile/function_table.h"

struct location {
  const char *file; /* NULL if the line is not known */
  uint32_t line;
  uint32_t depth;       /* at least 1 */
  uint32_t functions[]; /* the real one, and then those inlined into it */
};

/* Returns a location for each node that is wanted, apart from ranges whose beginning is not known,
 * or NULL if memory ran out. */
const struct location **locations_find(struct function_table *table, const struct stack_node *nodes,
                                       const bool *is_wanted, uint32_t count);

#endif
