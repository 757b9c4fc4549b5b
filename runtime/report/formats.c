#include "report/formats.h"

#include <string.h>

const char *const file_extensions[] = {[FORMAT_TEXT] = ".txt",
                                       [FORMAT_JSON] = ".json",
                                       [FORMAT_HTML] = ".html",
                                       [FORMAT_CSV] = ".csv"};

struct word file_extension(struct word name) {
  const char *dot = memrchr(name.start, '.', name.size), *end = name.start + name.size;
  if (dot && memchr(dot, '/', (size_t)(end - dot))) dot = NULL;
  return dot ? (struct word){dot, (size_t)(end - dot)} : (struct word){end, 0};
}

bool file_is_folder(struct word name) { return name.size && name.start[name.size - 1] == '/'; }

enum file_format file_format_of(struct word name) {
  if (file_is_folder(name)) return FORMAT_FOLDER;
  int format = word_find(file_extension(name), file_extensions, LENGTH_OF(file_extensions));
  return format < 0 ? FORMAT_UNKNOWN : (enum file_format)format;
}

bool file_of(struct word name, int number, struct output_file *file) {
  enum file_format format = file_format_of(name);
  *file = (struct output_file){.format = format, .tag = ""};
  if (format == FORMAT_FOLDER && number < FORMATS_IN_FOLDER)
    *file = (struct output_file){.format = number, .tag = file_extensions[number]};
  else if (format == FORMAT_CSV && number <= CSV_MEMORY)
    *file = (struct output_file){format, number, number == CSV_TIMING ? "_timing" : "_memory"};
  else
    return number == 0;
  return true;
}

bool file_has_contents(struct output_file file, const struct profile *profile) {
  return file.table != CSV_MEMORY || profile_tracks_any_memory(profile);
}

bool file_write(struct text *out, struct output_file file, const struct profile *profile,
                struct report_style style, struct scratch *scratch) {
  if (file.format == FORMAT_CSV) return csv_write(out, profile, file.table, scratch);
  if (file.format == FORMAT_HTML) return html_write(out, profile, NULL, scratch);
  if (file.format == FORMAT_JSON) {
    json_write(out, profile);
    return true;
  }
  if (!style.parts) style.parts = 1u << REPORT_TABLE;
  return report_write(out, profile, &style, scratch);
}
