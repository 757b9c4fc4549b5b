/* Saves a profile to files. Safe on any thread and in signal handlers. */
#ifndef PROF_PROCESS_OUTPUT_H
#define PROF_PROCESS_OUTPUT_H

#include "config/file_names.h"
#include "report/report.h"

enum occasion { OUTPUT_ONCE, OUTPUT_FLUSH, OUTPUT_FLUSH_AFTER_FAILURE /* which warns no more */ };

/* Returns 0, or an errno value. */
int output_save(struct file_name name, const struct profile *profile, enum occasion occasion,
                struct scratch *scratch);

/* Removes the files that output_save makes for this name. */
void output_remove(struct file_name name);

#endif
