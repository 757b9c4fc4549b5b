/* Reads a profile's functions, and its samples. */
#ifndef PROF_TOOL_FUNCTION_READER_H
#define PROF_TOOL_FUNCTION_READER_H

#include "fields.h"
#include "profile/profile.h"

/* The profile has its ranges and its tree already. */
void read_functions(struct fields *fields, const json_t *root, struct profile *profile);

#endif
