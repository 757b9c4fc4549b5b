/* Joins traces on one clock, an event at a time. */
#ifndef PROF_TOOL_MERGE_TRACES_H
#define PROF_TOOL_MERGE_TRACES_H

#include "base/compiler.h"

/* By its first character. */
bool is_trace(const char *path);

/* Fails on bad input. Returns what output_close does. */
const char *merge_traces(char *const *paths, size_t count, const char *output);

#endif
