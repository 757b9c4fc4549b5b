/* What the parts of a text report share. */
#ifndef PROF_REPORT_PARTS_H
#define PROF_REPORT_PARTS_H

#include "report/grid.h"
#include "report/style.h"

/* How far the times of a row can be trusted. */
struct accuracy {
  uint64_t overhead_ns, of_ns; /* the cost of profiling, and the time that it is part of */
  bool is_self_estimated;
};

struct report {
  struct text *out;
  const struct profile *profile;
  const struct report_style *style;
  struct scratch *scratch;
  uint32_t *rows; /* indices of the ranges that the style selects, in its order */
  size_t row_count;
  size_t shown_count;                                    /* the rows within the style's limit */
  const struct accuracy *range_accuracy, *node_accuracy; /* for the stats and the tree */
  const bool *is_node_folded;                            /* for tree_remark */
  /* What the notes must know of the parts that were written. */
  size_t function_count, shown_function_count;
  bool has_shared_rows, has_folded_rows, has_notes;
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

static inline struct spelling report_sampled(const struct report *report, uint64_t nanoseconds) {
  return nanoseconds ? report_estimate(report, nanoseconds, true) : (struct spelling){"~0"};
}

/* An empty line, and a title that names the process if it is a forked child, or one rank of
 * several. */
void report_named_heading(const struct report *report, const char *title, const char *name);

static inline void report_heading(const struct report *report, const char *title) {
  report_named_heading(report, title, "");
}

/* Labels go in ascending order and figures in descending order. */
int report_compare(const struct profile_range *a, const struct profile_range *b, enum figure key);

struct spelling table_spell_figure(const struct report *report, const struct profile_range *range,
                                   enum figure id);
void table_write(const struct report *report);
void table_write_per_iteration(const struct report *report);

/* Adds a + to a figure that lacks some GPU records, or some parts of a merge. Missing records
 * make the idle time too long instead, so that gets a ~. */
struct spelling gpu_mark_if_incomplete(const struct profile *profile, enum figure id,
                                       struct spelling text, uint64_t value);
char gpu_mark(const struct profile *profile, enum figure id); /* that mark alone, or 0 */
void gpu_write_per_iteration(const struct report *report);
bool gpu_time_write(const struct report *report);
bool kernels_write(const struct report *report);
bool copies_write(const struct report *report);

/* Sets the label of a row, and gives the figures for the caller to place. */
struct device_work_cells {
  struct spelling count, time, bytes, bandwidth;
};
struct device_work_cells gpu_describe_work(const struct report *report,
                                           const struct device_work *work, struct grid_row *row);

void ranks_write(const struct report *report);
bool overhead_assess(struct report *report);
const char *overhead_remark(const struct accuracy *accuracy); /* may be NULL */
bool overhead_is_notable(const struct report *report);
void overhead_write_note(const struct report *report);

bool mpi_write(const struct report *report); /* nothing, unless ranks have ranges named MPI_... */
bool balance_write(const struct report *report);
bool summary_write(struct report *report); /* nothing, unless the table is long */
bool counters_write(const struct report *report);
bool statistics_write(const struct report *report);
bool tree_write(struct report *report);
bool sampled_tree_write(struct report *report);

bool functions_write(struct report *report);
void functions_set_place(const struct profile_function *function, struct grid_row *row);

struct text *notes_begin(struct report *report); /* begins one note */
/* The remark beside a node, or NULL. It needs overhead_assess and tree_assess, which is false if
 * memory ran out. */
bool tree_assess(struct report *report);
const char *tree_remark(const struct report *report, size_t node);
void tree_write_notes(struct report *report);
void notes_describe_view(struct text *out, const struct profile_view *view);
void notes_write(struct report *report);
void sampling_write_notes(struct report *report);

#endif
