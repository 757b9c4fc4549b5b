/* Saves a profile to files. Safe on any thread and in signal handlers. */
#ifndef PROF_PROCESS_OUTPUT_H
#define PROF_PROCESS_OUTPUT_H

#include "process/option_values.h"
#include "report/report.h"

/* Returns 0, or an errno value after a warning. */
int output_save(struct word name, const struct profile *profile, struct scratch *scratch);

#endif
