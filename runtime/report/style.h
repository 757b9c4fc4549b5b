/* Which parts a text report has, and how they look. */
#ifndef PROF_REPORT_STYLE_H
#define PROF_REPORT_STYLE_H

#include "base/words.h"
#include "profile/figures.h"
#include "report/spelling.h"

enum report_part { REPORT_TABLE, REPORT_STATS, REPORT_TREE, REPORT_PART_COUNT };
extern const char *const report_part_names[REPORT_PART_COUNT];

#define REPORT_ALL_ROWS UINT64_MAX
/* Every range, and the hottest sampled functions. */
#define REPORT_NO_LIMIT_GIVEN (UINT64_MAX - 1)

struct report_style {
  unsigned parts; /* a bit for each enum report_part */
  enum figure sort;
  uint64_t limit;
  enum time_unit unit;
  bool has_colour, is_unfolded;
  const char *group;      /* named in each heading; may be NULL */
  const char *only_label; /* NULL: every label */
  uint64_t iterations;    /* above 0: also give figures for one iteration */
};

/* These read the values of PROF_REPORT, PROF_SORT, PROF_LIMIT and PROF_FOLD into a struct
 * report_style. For a bad value they return false, and leave it alone. */
bool style_parse_parts(struct word value, void *style);
bool style_parse_sort(struct word value, void *style);
bool style_parse_limit(struct word value, void *style);
bool style_parse_fold(struct word value, void *style);

#endif
