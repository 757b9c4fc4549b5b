/* What the parts of a text report share. */
#ifndef PROF_REPORT_PARTS_H
#define PROF_REPORT_PARTS_H

#include "report/report.h"

struct doubt {
  uint64_t overhead_ns, of_ns; /* so much of so much time is the runtime's own */
  bool is_self_estimated;
};

struct report {
  struct text *out;
  const struct profile *profile;
  const struct report_style *style;
  struct scratch *scratch;
  uint32_t *rows; /* indices of the ranges that the style selects, in its order */
  size_t row_count;
  size_t shown_count;                             /* the rows within the style's limit */
  const struct doubt *range_doubts, *node_doubts; /* for the stats and the tree */
};

static inline const struct profile_range *report_row(const struct report *report, size_t row) {
  return &report->profile->ranges[report->rows[row]];
}

static inline struct spelling report_duration(const struct report *report, uint64_t nanoseconds) {
  return spell_duration_in(nanoseconds, report->style->unit);
}

static inline struct spelling report_estimate(const struct report *report, uint64_t nanoseconds,
                                              bool is_estimate) {
  return is_estimate ? spell_as_estimate(report_duration(report, nanoseconds))
                     : report_duration(report, nanoseconds);
}

/* An empty line, and a title that names the process if it is a forked child, or one rank of
 * several. */
void report_named_heading(const struct report *report, const char *title, const char *name);

static inline void report_heading(const struct report *report, const char *title) {
  report_named_heading(report, title, "");
}

/* Labels go in ascending order and figures in descending order. */
int report_compare(const struct profile_range *a, const struct profile_range *b, enum sort_key key);

void table_write(const struct report *report);
void table_write_per_iteration(const struct report *report);

/* The columns for work and memory, of which a profile has those that were measured. Each function
 * adds to its array, which has room for GRID_MAX_FIGURES, from `first` on. */
void work_headings(const struct profile *profile, const char **first);
void work_figures(const struct report *report, const struct profile_range *range,
                  struct spelling *first);
void work_write_per_iteration(const struct report *report);
bool kernels_write(const struct report *report);

void ranks_write(const struct report *report);
bool doubts_find(struct report *report);
const char *doubt_remark(const struct doubt *doubt); /* may be NULL */
bool overhead_is_notable(const struct report *report);
void overhead_write_note(const struct report *report);

bool counters_write(const struct report *report);
bool statistics_write(const struct report *report);
bool tree_write(const struct report *report);
void notes_write(const struct report *report);

#endif
