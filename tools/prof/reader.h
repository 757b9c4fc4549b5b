/* Reads a saved profile, and trusts nothing in it. */
#ifndef PROF_TOOL_READER_H
#define PROF_TOOL_READER_H

#include <stdio.h>

#include "base/memory.h"
#include "fields.h"
#include "profile/profile.h"

/* The profile lives in `scratch`. On failure, `cause` says why. */
bool profile_read(FILE *file, struct profile *profile, struct scratch *scratch,
                  char cause[READ_ERROR_SIZE]);

#endif
