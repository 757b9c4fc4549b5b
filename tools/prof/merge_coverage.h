/* What a merged profile covers: how many processes, and which figures only some of them have. */
#ifndef PROF_TOOL_MERGE_COVERAGE_H
#define PROF_TOOL_MERGE_COVERAGE_H

#include "profile/function_table.h"

/* Starts as {0}. */
struct coverage {
  struct index_entry *processes, *labels, *uncounted_functions;
  uint64_t process_count, missing_processes;
  struct profile_partial lacked; /* by at least one part */
};

void coverage_add(struct coverage *coverage, const struct profile *part);

/* Needs all the figures of `merged`. */
void coverage_finish(struct coverage *coverage, struct profile *merged);

#endif
