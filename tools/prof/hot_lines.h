/* prof report --lines: the lines of a function that most samples fell on. */
#ifndef PROF_TOOL_HOT_LINES_H
#define PROF_TOOL_HOT_LINES_H

#include "report/report.h"

/* A table for each sampled function that has that name, or else matches it as a pattern. */
void hot_lines_write(struct text *out, const struct profile *profile,
                     const struct report_style *style, const char *name);

#endif
