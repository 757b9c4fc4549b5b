/* Turns the sampled stacks into the profile's functions, lines and tree of frames. Safe in signal
 * handlers. */
#ifndef PROF_FEATURES_FUNCTIONS_NAMED_STACKS_H
#define PROF_FEATURES_FUNCTIONS_NAMED_STACKS_H

#include "profile/function_table.h"

/* The profile has its ranges already. */
void named_stacks_add(struct function_table *table);

#endif
