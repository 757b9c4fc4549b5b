/* Turns the files that a run's processes have left into one file for the run, or for each cycle. */
#ifndef PROF_TOOL_GATHER_H
#define PROF_TOOL_GATHER_H

#include <stdbool.h>

/* From those in `parts` to STEM.json. Prints the report if it is of several ranks, or if
 * `always_prints`. False if there were none. */
bool gather_profiles(const char *parts, const char *stem, bool always_prints);

/* From those in `parts`, which are removed, to that name with the suffix before its extension. */
void gather_traces(const char *parts, const char *name, const char *run_suffix);

#endif
