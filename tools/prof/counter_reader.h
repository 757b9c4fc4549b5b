/* Reads the counters of a saved profile, whose other parts have been read. */
#ifndef PROF_TOOL_COUNTER_READER_H
#define PROF_TOOL_COUNTER_READER_H

#include "fields.h"
#include "profile/profile.h"

/* More than a run has, since a merge may join runs with different ones. */
enum { MOST_COUNTERS_IN_FILE = 1024 };

void read_counters(struct fields *fields, const json_t *root, struct profile *profile);

#endif
