/* Puts a tree's nodes in the order of their rows, and folds the small branches. It uses no
 * recursion, since a tree may be very deep. */
#ifndef PROF_REPORT_OUTLINE_H
#define PROF_REPORT_OUTLINE_H

#include "report/folding.h"
#include "report/grid.h"
#include "report/parts.h"

/* A node, all the branches that were folded under one parent, or what a node launched. */
struct outline_row {
  uint32_t node, depth, folded_branches;
  uint64_t count, total_ns, parent_total_ns;
  const struct device_work *launched; /* if set, the row has no time of the host's */
};

struct outline {
  struct report *report;
  struct branch *branches;
  uint32_t branch_count;
  int (*compare_siblings)(uint32_t a, uint32_t b, const struct report *report);
  /* The result. */
  struct outline_row *rows;
  size_t row_count;
  bool has_launched_rows;
};

/* False if memory ran out. */
bool outline_make(struct outline *outline);

/* Sets the indent, and the label if the row is a folded one. */
void outline_begin_row(const struct outline_row *line, struct grid_row *row);

/* Fills in a row that has `launched`, given the columns of its count and its time on the device. */
void outline_fill_launched_row(const struct outline *outline, const struct outline_row *line,
                               size_t count_column, size_t device_column, struct grid_row *row);

#endif
