/* The output of the commands that make a new profile. */
#ifndef PROF_TOOL_RESULT_H
#define PROF_TOOL_RESULT_H

#include "cli.h"

/* Fails for a name that promises another format than JSON. NULL is allowed. */
void result_check_name(const struct command *command, const char *output);

/* Saves it if `output` is not NULL, and prints its table unless that output is a stream. */
void result_write(const struct profile *profile, const char *output);

#endif
