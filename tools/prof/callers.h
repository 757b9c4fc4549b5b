/* prof report --callers: the callers and callees of a label or a sampled function. */
#ifndef PROF_TOOL_CALLERS_H
#define PROF_TOOL_CALLERS_H

#include "report/report.h"

/* Tables for each label and sampled function that has that name, or else matches it as a pattern.
 */
void callers_write(struct text *out, const struct profile *profile,
                   const struct report_style *style, const char *name);

#endif
