/* A grid as one line of JSON, which page/report.js reads. */
#include "report/files.h"
#include "report/grid.h"

static void write_row(struct text *out, const struct grid *grid, size_t index) {
  struct grid_row row = {.label = ""};
  grid->fill_row(grid->source, index, &row);
  text_string(out, index ? ",[" : "[");
  json_write_string(out, grid->has_no_labels ? row.trailer : row.label);
  text_string(out, ",");
  json_write_string(out, row.remark);
  for (size_t i = 0; grid->headings[i]; i++) {
    text_string(out, ",");
    json_write_string(out, row.figures[i].text);
  }
  if (row.trailer && !grid->has_no_labels) {
    text_string(out, ",");
    json_write_string(out, row.trailer);
    text_format(out, ",%lu", (unsigned long)row.line);
  }
  text_string(out, "]");
}

void grid_write_json(struct text *out, const struct grid *grid) {
  text_string(out, "{\"labelHeading\":");
  json_write_string(out, grid->has_no_labels ? grid->trailer_heading : grid->last_label_heading);
  text_string(out, ",\"trailerHeading\":");
  json_write_string(out, grid->has_no_labels ? NULL : grid->trailer_heading);
  text_string(out, ",\"headings\":[");
  for (size_t i = 0; grid->headings[i]; i++) {
    if (i) text_string(out, ",");
    json_write_string(out, grid->headings[i]);
  }
  text_string(out, "],\"rows\":[");
  for (size_t index = 0; index < grid->row_count; index++) write_row(out, grid, index);
  text_string(out, "]}\n");
}
