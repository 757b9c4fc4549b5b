/* The page in page/, filled with a profile and its text report. The page takes its tables, notes
 * and marks from that report, so the two cannot disagree. */
#include <string.h>

#include "report/files.h"
#include "report/parts.h"
#include "report/report.h"

/* Made from page/ by embed.cmake. */
extern HIDDEN const char page_template[];

/* Too large for the stack of a signal handler or a small thread. */
struct page {
  struct text script; /* writes JSON into a script element */
  struct text string; /* writes into a string of that JSON */
  struct report report;
};

/* With no < in it, no label can end the script element. */
static void deliver_into_script(void *out, const char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    if (bytes[i] == '<')
      text_string(out, "\\u003c");
    else
      text_bytes(out, bytes + i, 1);
  }
}

/* A report has escaped every control character but the ends of its lines. */
static void deliver_into_string(void *out, const char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    if (bytes[i] == '"' || bytes[i] == '\\' || bytes[i] == '\n') text_string(out, "\\");
    text_bytes(out, bytes[i] == '\n' ? "n" : bytes + i, 1);
  }
}

static bool skip(const char **text, const char *expected) {
  bool is_there = strncmp(*text, expected, strlen(expected)) == 0;
  if (is_there) *text += strlen(expected);
  return is_there;
}

static void write_figures(struct text *out, const struct profile *profile) {
  static const char *const units[] = {
      [OF_NUMBER] = "number", [OF_TIME] = "time", [OF_BYTES] = "bytes"};
  size_t written = 0;
  text_string(out, ",\n \"figures\": [");
  FOR_EACH_FIGURE (id) {
    const struct figure_row *figure = &figures[id];
    if (!figure->heading || !figure_is_measured(profile, id)) continue;
    char mark[] = {gpu_mark(profile, id), 0};
    text_format(out, "%s{\"name\": \"%s\", \"heading\": \"%s\", \"unit\": \"%s\"",
                written++ ? ", " : "", figure_names[id], figure->heading, units[figure->unit]);
    if (figure->kind == KIND_WORK) text_format(out, ", \"workKey\": \"%s\"", figure->key);
    text_format(out, ", \"mark\": \"%s\"}", mark);
  }
  text_string(out, "]");
}

/* What the text tree says beside its rows, since the flame graph takes its place. */
static void write_node_marks(struct text *out, const struct report *report) {
  size_t written = 0;
  text_string(out, ",\n \"nodeMarks\": {");
  for (size_t i = 0; i < report->profile->node_count; i++) {
    const struct accuracy *accuracy = &report->node_accuracy[i];
    if (!accuracy->is_self_estimated && !tree_remark(report, i)) continue;
    text_format(out, "%s\"%lu\":[%s,", written++ ? "," : "", i,
                accuracy->is_self_estimated ? "true" : "false");
    json_write_string(out, tree_remark(report, i));
    text_string(out, "]");
  }
  text_string(out, "}");
}

/* As the type TextReport in page/report.js describes it. */
static bool write_report(struct page *page, const char *value) {
  struct text *out = &page->script;
  struct report *report = &page->report;
  if (!overhead_assess(report) || !tree_assess(report)) return false;
  text_string(out, "{\"value\": ");
  json_write_string(out, value);
  write_figures(out, report->profile);
  write_node_marks(out, report);
  text_string(out, ",\n \"text\": \"");
  bool is_complete = report_write(&page->string, report->profile, report->style, report->scratch);
  tree_write_notes(report);
  text_flush(&page->string);
  text_string(out, "\"}");
  return is_complete;
}

bool html_write(struct text *out, const struct profile *profile, const char *value,
                struct scratch *scratch) {
  struct report_style style = {.parts = 1u << REPORT_TABLE | 1u << REPORT_STATS,
                               .limit = REPORT_ALL_ROWS};
  /* The page sorts for itself, but a range's own device time is a column only in this order. */
  if (figure_is_measured(profile, FIGURE_SELF_DEVICE)) style.sort = FIGURE_SELF_DEVICE;
  struct page *page = scratch_allocate(scratch, 1, sizeof *page);
  if (!page) return false;
  page->script.deliver = deliver_into_script;
  page->script.destination = out;
  page->string.deliver = deliver_into_string;
  page->string.destination = &page->script;
  page->string.has_json_tables = true;
  page->report = (struct report){
      .out = &page->string, .profile = profile, .style = &style, .scratch = scratch};
  bool is_complete = true;
  for (const char *next = page_template; *next; text_flush(&page->script)) {
    if (*next == '@' && skip(&next, "@PROFILE@"))
      json_write(&page->script, profile);
    else if (*next == '@' && skip(&next, "@REPORT@"))
      is_complete = write_report(page, value);
    else
      text_bytes(out, next++, 1);
  }
  return is_complete;
}
