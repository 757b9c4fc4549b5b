/* The page in page/, filled with a profile. */
#include <string.h>

#include "profile/figures.h"
#include "report/files.h"
#include "report/parts.h"

/* Made from page/ by embed.cmake. */
extern HIDDEN const char page_template[];

/* With no < in it, no label can end the script element. */
static void deliver_into_script(void *out, const char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    if (bytes[i] == '<')
      text_string(out, "\\u003c");
    else
      text_bytes(out, bytes + i, 1);
  }
}

static bool skip(const char **text, const char *expected) {
  bool is_there = strncmp(*text, expected, strlen(expected)) == 0;
  if (is_there) *text += strlen(expected);
  return is_there;
}

/* The page's columns, as COLUMNS in page/profile.js describes them. */
static void write_columns(struct text *out) {
  static const char *const units[] = {
      [OF_NUMBER] = "number", [OF_TIME] = "time", [OF_BYTES] = "bytes"};
  size_t written = 0;
  FOR_EACH_FIGURE (id) {
    const struct figure_row *figure = &figures[id];
    if (!figure->page_heading) continue;
    text_format(out, "%s{\"title\": \"%s\", \"unit\": \"%s\", ", written++ ? ", " : "[",
                figure->page_heading, units[figure->unit]);
    if (figure->kind == KIND_PEAK)
      text_format(out, "\"within\": \"%s_peak\", \"key\": \"max_bytes\"}",
                  memory_names[figure->index]);
    else
      text_format(out, "%s\"key\": \"%s%s\"}",
                  figure->kind == KIND_WORK ? "\"within\": \"work\", " : "", figure->key,
                  figure->kind == KIND_STATISTIC ? "_ns" : "");
  }
  text_string(out, "]");
}

/* A report has escaped every control character but the ends of its lines. */
static void deliver_into_string(void *out, const char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    if (strchr("\"\\\n", bytes[i])) text_string(out, "\\");
    text_bytes(out, bytes[i] == '\n' ? "n" : bytes + i, 1);
  }
}

/* The text report's notes about samples, as one JSON string. */
static void write_notes(struct text *out, const struct profile *profile) {
  struct text string = {.deliver = deliver_into_string, .destination = out};
  text_string(out, "\"");
  sampling_write_notes(
      &(struct report){.out = &string, .profile = profile, .style = &(struct report_style){0}});
  text_flush(&string);
  text_string(out, "\"");
}

bool html_write(struct text *out, const struct profile *profile, const char *value,
                struct scratch *scratch) {
  (void)scratch;
  struct text script = {.deliver = deliver_into_script, .destination = out};
  for (const char *next = page_template; *next; text_flush(&script)) {
    if (skip(&next, "@PROFILE@"))
      json_write(&script, profile);
    else if (skip(&next, "@COLUMNS@"))
      write_columns(&script);
    else if (skip(&next, "@NOTES@"))
      write_notes(&script, profile);
    else if (skip(&next, "@VALUE@"))
      json_write_string(&script, value);
    else
      text_bytes(out, next++, 1);
  }
  return true;
}
