/* Writes a profile as text. Uses neither stdio nor malloc, and keeps no state. */
#ifndef PROF_REPORT_REPORT_H
#define PROF_REPORT_REPORT_H

#include "base/memory.h"
#include "base/text.h"
#include "report/style.h"

/* Writes nothing for a profile with no rows. Returns false if memory ran out. */
bool report_write(struct text *out, const struct profile *profile, const struct report_style *style,
                  struct scratch *scratch);

#endif
