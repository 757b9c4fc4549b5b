/* Lays out rows of a label and some figures in aligned columns. On a terminal, long labels are
 * shortened. */
#ifndef PROF_REPORT_GRID_H
#define PROF_REPORT_GRID_H

#include "base/text.h"
#include "profile/figures.h"

/* Every figure, and a few columns that are made from them. */
enum { GRID_MAX_FIGURES = FIGURE_END + 4 };

struct grid_row {
  size_t indent;
  struct spelling prefix; /* goes before the label */
  const char *label;
  struct spelling figures[GRID_MAX_FIGURES];
  const char *trailer; /* follows the figures; may be NULL */
  const char *remark;  /* comes last; may be NULL */
  const char *colour;  /* a terminal's code for the whole row; may be NULL */
  uint32_t line;       /* follows the trailer, unless it is 0 */
};

struct grid {
  bool has_no_labels;
  const char
      *last_label_heading;     /* if set, labels follow the figures, since they may be very long */
  const char *const *headings; /* of the figures; ends with NULL */
  const char *trailer_heading; /* may be NULL */
  size_t row_count;
  /* Called several times for each row. `row` starts zeroed, and its label must last. */
  void (*fill_row)(const void *source, size_t index, struct grid_row *row);
  const void *source;
};

void grid_write(struct text *out, const struct grid *grid);
void grid_write_json(struct text *out, const struct grid *grid);

#endif
