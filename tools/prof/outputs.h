/* Writes the result of prof run to the files that PROF_OUTPUT names. */
#ifndef PROF_TOOL_OUTPUTS_H
#define PROF_TOOL_OUTPUTS_H

#include "report/report.h"

/* Reads the variable, which prof run then sets for the program. Fails for a name of no format. */
void outputs_take_names(void);

/* From a saved profile. The suffix goes before each name's extension. */
void outputs_write(const char *saved, const char *suffix, struct report_style style);

#endif
