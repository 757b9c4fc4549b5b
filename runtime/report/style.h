/* Which parts a text report has, and how they look. */
#ifndef PROF_REPORT_STYLE_H
#define PROF_REPORT_STYLE_H

#include "profile/figures.h"
#include "report/spelling.h"

enum report_part { REPORT_TABLE, REPORT_STATS, REPORT_TREE, REPORT_PART_COUNT };
extern const char *const report_part_names[REPORT_PART_COUNT];

#define REPORT_ALL_ROWS UINT64_MAX
#define REPORT_NO_LIMIT_GIVEN                                                                      \
  (UINT64_MAX - 1) /* every range, and the hottest sampled functions                               \
                    */

struct report_style {
  unsigned parts; /* a bit for each enum report_part */
  enum figure sort;
  uint64_t limit;
  enum time_unit unit;
  bool has_colour;
  const char *group;      /* named in each heading; may be NULL */
  const char *only_label; /* NULL: every label */
  uint64_t iterations;    /* above 0: also give figures for one iteration */
};

#endif
