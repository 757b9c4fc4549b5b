/* Puts a tree's nodes in the order of their rows, and folds the small branches. It uses no
 * recursion, since a tree may be very deep. */
#ifndef PROF_REPORT_OUTLINE_H
#define PROF_REPORT_OUTLINE_H

#include "report/folding.h"
#include "report/grid.h"
#include "report/parts.h"

/* A node, or all the branches that were folded under one parent. */
struct outline_row {
  uint32_t node, depth, folded_branches;
  uint64_t count, total_ns, parent_total_ns;
};

struct outline {
  struct report *report;
  struct branch *branches;
  uint32_t branch_count;
  int (*compare_siblings)(uint32_t a, uint32_t b, const struct report *report);
  /* The result. */
  struct outline_row *rows;
  size_t row_count;
};

/* False if memory ran out. */
bool outline_make(struct outline *outline);

/* Sets the indent, and the label if the row is a folded one. */
void outline_begin_row(const struct outline_row *line, struct grid_row *row);

#endif
