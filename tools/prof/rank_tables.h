/* The table of one rank, or of each, from a merged profile. */
#ifndef PROF_TOOL_RANK_TABLES_H
#define PROF_TOOL_RANK_TABLES_H

#include "report/report.h"

/* Fails, with the cause, unless the profile holds that rank's table; NULL stands for every rank. */
void rank_tables_check(const struct profile *profile, const uint64_t *rank,
                       const struct report_style *style, const char *path);

void rank_table_write(struct text *out, const struct profile *merged, uint64_t rank,
                      struct report_style style);

#endif
