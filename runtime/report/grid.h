/* Lays out rows of a label and some figures in aligned columns. */
#ifndef PROF_REPORT_GRID_H
#define PROF_REPORT_GRID_H

#include "base/text.h"

enum { GRID_MAX_FIGURES = 12 };

struct grid_row {
  size_t indent;
  struct spelling prefix; /* goes before the label */
  const char *label;
  struct spelling figures[GRID_MAX_FIGURES];
  const char *file; /* with `line`, follows the figures; may be NULL */
  uint32_t line;
};

struct grid {
  const char *const *headings; /* of the figures; ends with NULL */
  bool has_locations;
  size_t row_count;
  /* Called twice for each row, to measure it and to write it. `row` starts zeroed. */
  void (*fill_row)(const void *source, size_t index, struct grid_row *row);
  const void *source;
};

void grid_write(struct text *out, const struct grid *grid);

#endif
