#include "report/grid.h"

#include <string.h>

enum { LEAST_LABEL_WIDTH = 16, LEAST_FIGURE_WIDTH = 10, WIDEST_ALIGNED_LAST_LABEL = 44 };

struct widths {
  size_t label;
  size_t figures[GRID_MAX_FIGURES];
  size_t figure_count;
};

static size_t label_width(const struct grid_row *row) {
  return row->indent + strlen(row->prefix.text) + text_escaped_width(row->label);
}

static struct grid_row row_at(const struct grid *grid, size_t index) {
  struct grid_row row = {.label = ""};
  grid->fill_row(grid->source, index, &row);
  return row;
}

static struct widths measure(const struct grid *grid) {
  struct widths widths = {.label = LEAST_LABEL_WIDTH};
  for (const char *const *heading = grid->headings; *heading; heading++)
    widths.figures[widths.figure_count++] = max_u64(LEAST_FIGURE_WIDTH, strlen(*heading) + 1);
  for (size_t index = 0; index < grid->row_count; index++) {
    struct grid_row row = row_at(grid, index);
    widths.label = max_u64(widths.label, label_width(&row));
    for (size_t i = 0; i < widths.figure_count; i++)
      widths.figures[i] = max_u64(widths.figures[i], strlen(row.figures[i].text) + 1);
  }
  if (grid->last_label_heading) widths.label = min_u64(widths.label, WIDEST_ALIGNED_LAST_LABEL);
  return widths;
}

static void write_label(struct text *out, const struct grid_row *row, size_t width) {
  text_spaces(out, row->indent);
  text_format(out, "%s%s", row->prefix.text, row->label);
  text_spaces(out, width - min_u64(label_width(row), width));
}

static void write_figure(struct text *out, const char *figure, size_t width) {
  text_spaces(out, width - strlen(figure));
  text_string(out, figure);
}

void grid_write(struct text *out, const struct grid *grid) {
  struct widths widths = measure(grid);
  bool has_first_labels = !grid->has_no_labels && !grid->last_label_heading;
  if (has_first_labels) write_label(out, &(struct grid_row){.label = "Label"}, widths.label);
  for (size_t i = 0; i < widths.figure_count; i++)
    write_figure(out, grid->headings[i], widths.figures[i]);
  if (grid->last_label_heading)
    write_label(out, &(struct grid_row){.indent = 2, .label = grid->last_label_heading},
                widths.label + 2);
  if (grid->trailer_heading) text_format(out, "  %s", grid->trailer_heading);
  text_string(out, "\n");

  for (size_t index = 0; index < grid->row_count; index++) {
    struct grid_row row = row_at(grid, index);
    if (row.colour) text_string(out, row.colour);
    if (has_first_labels) write_label(out, &row, widths.label);
    for (size_t i = 0; i < widths.figure_count; i++)
      write_figure(out, row.figures[i].text, widths.figures[i]);
    row.indent += 2;
    if (grid->last_label_heading) write_label(out, &row, row.trailer ? widths.label + 2 : 0);
    if (row.trailer) text_format(out, "  %s", row.trailer);
    if (row.trailer && row.line) text_format(out, ":%lu", (unsigned long)row.line);
    if (row.remark) text_format(out, "  %s", row.remark);
    text_string(out, row.colour ? "\033[0m\n" : "\n");
  }
}
