#include "report/grid.h"

#include <string.h>

#include "report/shortening.h"

enum {
  LEAST_LABEL_WIDTH = 16,
  LEAST_FIGURE_WIDTH = 10,
  WIDEST_ALIGNED_LAST_LABEL = 44,
  LEAST_LABEL_ROOM = 28, /* on a terminal; a line may wrap sooner than a label gets less */
};

struct layout {
  const struct grid *grid;
  struct fitted_label *fitted;    /* NULL while the labels are whole */
  size_t label_width, tail_width; /* the second is of all that follows the label and the figures */
  size_t figure_widths[GRID_MAX_FIGURES];
  size_t figure_count;
};

static size_t lead_width(const struct grid_row *row) {
  return row->indent + strlen(row->prefix.text);
}

static size_t label_width(const struct grid_row *row) {
  return lead_width(row) + text_escaped_width(row->label);
}

static size_t tail_width(const struct grid_row *row) {
  return (row->trailer ? 2 + text_escaped_width(row->trailer) : 0) +
         (row->trailer && row->line ? 1 + strlen(spell_integer(row->line).text) : 0) +
         (row->remark ? 2 + strlen(row->remark) : 0);
}

static struct grid_row row_at(const struct layout *layout, size_t index) {
  struct grid_row row = {.label = ""};
  layout->grid->fill_row(layout->grid->source, index, &row);
  if (layout->fitted) row.label = layout->fitted[index].text;
  return row;
}

static struct layout measure(const struct grid *grid) {
  struct layout layout = {grid, .label_width = LEAST_LABEL_WIDTH};
  size_t *widths = layout.figure_widths;
  for (const char *const *heading = grid->headings; *heading; heading++)
    widths[layout.figure_count++] = max_u64(LEAST_FIGURE_WIDTH, strlen(*heading) + 1);
  for (size_t index = 0; index < grid->row_count; index++) {
    struct grid_row row = row_at(&layout, index);
    layout.label_width = max_u64(layout.label_width, label_width(&row));
    layout.tail_width = max_u64(layout.tail_width, tail_width(&row));
    for (size_t i = 0; i < layout.figure_count; i++)
      widths[i] = max_u64(widths[i], strlen(row.figures[i].text) + 1);
  }
  return layout;
}

/* Without the memory for this, the labels stay whole. */
static void fit_to_screen(struct layout *layout, size_t columns, struct scratch *scratch) {
  size_t count = layout->grid->row_count;
  size_t taken =
      min_u64(layout->tail_width, columns / 4) + (layout->grid->last_label_heading ? 2 : 0);
  for (size_t i = 0; i < layout->figure_count; i++) taken += layout->figure_widths[i];
  size_t room = columns - min_u64(taken, columns);
  if (layout->label_width <= max_u64(room, LEAST_LABEL_ROOM)) return;
  struct fitted_label *fitted = scratch_allocate(scratch, count, sizeof *fitted);
  for (size_t index = 0; fitted && index < count; index++) {
    struct grid_row row = row_at(layout, index);
    fitted[index] = (struct fitted_label){
        row.label, max_u64(room - min_u64(lead_width(&row), room), LEAST_LABEL_ROOM)};
  }
  if (!fitted || !shorten_labels(fitted, (uint32_t)count, scratch)) return;
  layout->fitted = fitted;
  /* A label that needed more than its room to differ does not widen every other row. */
  layout->label_width = LEAST_LABEL_WIDTH;
  for (size_t index = 0; index < count; index++) {
    struct grid_row row = row_at(layout, index);
    layout->label_width = max_u64(
        layout->label_width, min_u64(label_width(&row), lead_width(&row) + fitted[index].room));
  }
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
  if (out->has_json_tables) {
    grid_write_json(out, grid);
    return;
  }
  struct scratch scratch = {0};
  struct layout layout = measure(grid);
  if (out->screen.columns) fit_to_screen(&layout, out->screen.columns, &scratch);
  if (grid->last_label_heading)
    layout.label_width = min_u64(layout.label_width, WIDEST_ALIGNED_LAST_LABEL);
  bool has_first_labels = !grid->has_no_labels && !grid->last_label_heading;
  if (has_first_labels) write_label(out, &(struct grid_row){.label = "Label"}, layout.label_width);
  for (size_t i = 0; i < layout.figure_count; i++)
    write_figure(out, grid->headings[i], layout.figure_widths[i]);
  if (grid->last_label_heading)
    write_label(out, &(struct grid_row){.indent = 2, .label = grid->last_label_heading},
                grid->trailer_heading ? layout.label_width + 2 : 0);
  if (grid->trailer_heading) text_format(out, "  %s", grid->trailer_heading);
  text_string(out, "\n");

  for (size_t index = 0; index < grid->row_count; index++) {
    struct grid_row row = row_at(&layout, index);
    if (row.colour) text_string(out, row.colour);
    if (has_first_labels) write_label(out, &row, layout.label_width);
    for (size_t i = 0; i < layout.figure_count; i++)
      write_figure(out, row.figures[i].text, layout.figure_widths[i]);
    row.indent += 2;
    if (grid->last_label_heading) write_label(out, &row, row.trailer ? layout.label_width + 2 : 0);
    if (row.trailer) text_format(out, "  %s", row.trailer);
    if (row.trailer && row.line) text_format(out, ":%lu", (unsigned long)row.line);
    if (row.remark) text_format(out, "  %s", row.remark);
    text_string(out, row.colour ? "\033[0m\n" : "\n");
  }
  scratch_free(&scratch);
}
