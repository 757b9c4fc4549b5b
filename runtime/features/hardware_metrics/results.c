#include "features/hardware_metrics/results.h"

#include <string.h>

#include "base/text.h"
#include "base/words.h"

enum { LEAST_NAME_WIDTH = 16, LEAST_VALUE_WIDTH = 10 };

static char *copy(struct scratch *memory, struct word word) {
  char *string = scratch_allocate(memory, word.size + 1, 1);
  return string ? memcpy(string, word.start, word.size) : NULL;
}

bool hw_results_prepare(struct hw_results *results, const char *label, const char *list) {
  size_t room = 1;
  for (const char *next = list; *next; next++) room += *next == ',';
  results->label = copy(&results->memory, (struct word){label, strlen(label)});
  results->names = (char **)scratch_allocate(&results->memory, room, sizeof *results->names);
  results->values = scratch_allocate(&results->memory, room, sizeof *results->values);
  if (!results->label || !results->names || !results->values) return false;
  for (struct word rest = word_trimmed(list), name; word_next_item(&rest, &name);)
    if (!(results->names[results->count++] = copy(&results->memory, name))) return false;
  return true;
}

struct stream {
  FILE *file;
  bool has_failed;
};

static void deliver_to_stream(void *destination, const char *bytes, size_t size) {
  struct stream *stream = destination;
  if (fwrite(bytes, 1, size, stream->file) != size) stream->has_failed = true;
}

static void write_row(struct text *out, const char *name, const char *value, size_t width) {
  text_escaped(out, name);
  text_spaces(out, width - text_escaped_width(name) - strlen(value));
  text_format(out, "%s\n", value);
}

bool hw_results_print(const struct hw_results *results, FILE *file) {
  size_t name_width = LEAST_NAME_WIDTH, value_width = LEAST_VALUE_WIDTH;
  for (size_t i = 0; i < results->count; i++) {
    name_width = max_u64(name_width, text_escaped_width(results->names[i]));
    value_width = max_u64(value_width, strlen(results->values[i].text) + 1);
  }
  struct stream stream = {.file = file};
  struct text out = {.deliver = deliver_to_stream, .destination = &stream};
  text_format(&out, "\nHardware metrics of %s, in %lu %s:\n", results->label, results->passes,
              results->passes == 1 ? "pass" : "passes");
  write_row(&out, "Metric", "Value", name_width + value_width);
  for (size_t i = 0; i < results->count; i++)
    write_row(&out, results->names[i], results->values[i].text, name_width + value_width);
  text_flush(&out);
  return !stream.has_failed;
}
