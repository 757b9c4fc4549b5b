/* The ranks that a merged profile lacks. */
#ifndef PROF_REPORT_RANKS_H
#define PROF_REPORT_RANKS_H

#include "base/text.h"
#include "profile/profile.h"

uint64_t ranks_missing(const struct profile *profile);

/* One line that names them. */
void ranks_write_missing(struct text *out, const struct profile *profile);

#endif
