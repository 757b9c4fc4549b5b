#include "process/output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/standard_error.h"
#include "base/whole_file.h"
#include "config/options.h"
#include "report/files.h"

/* One of the files that a name stands for. */
struct output_file {
  enum file_format format;
  enum csv_table table;
  const char *tag; /* as file_path takes it */
};

/* Gives the name's files, by their number from 0. False after the last. */
static bool file_of(struct word name, int number, struct output_file *file) {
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

/* Too large for the stack of a signal handler or a small thread. */
struct saving {
  struct whole_file file;
  char path[PATH_MAX];
  struct file_name name;
  enum occasion occasion;
  const struct profile *profile;
  struct scratch *scratch;
};

static bool write_contents(struct saving *saving, enum file_format format, enum csv_table table) {
  struct text *out = &saving->file.text;
  if (format == FORMAT_CSV) return csv_write(out, saving->profile, table, saving->scratch);
  if (format == FORMAT_HTML) return html_write(out, saving->profile, NULL, saving->scratch);
  if (format == FORMAT_JSON) {
    json_write(out, saving->profile);
    return true;
  }
  struct report_style style = options.report;
  if (!style.parts) style.parts = 1u << REPORT_TABLE;
  return report_write(out, saving->profile, &style, saving->scratch);
}

static int save_file(struct saving *saving, struct output_file file) {
  int error = ENAMETOOLONG;
  if (file_path(saving->name, file.tag, saving->path)) {
    /* A flush skips streams: its thread does not share the program's descriptors, and each flush
     * would print the report again. */
    if (saving->occasion != OUTPUT_ONCE && whole_file_is_stream(saving->path)) return 0;
    whole_file_open(&saving->file, saving->path);
    error = whole_file_close(&saving->file,
                             write_contents(saving, file.format, file.table) ? 0 : ENOMEM);
  }
  /* Unlike strerror, strerrordesc_np reads no locale. */
  if (error && saving->occasion != OUTPUT_FLUSH_AFTER_FAILURE)
    warn("cannot write %s: %s. Any earlier file is kept; %s", saving->path, strerrordesc_np(error),
         whole_file_remedy(error));
  return error;
}

int output_save(struct file_name name, const struct profile *profile, enum occasion occasion,
                struct scratch *scratch) {
  struct saving *saving = scratch_allocate(scratch, 1, sizeof *saving);
  if (!saving) {
    warn("out of memory for an output file; raise the process's memory limit");
    return ENOMEM;
  }
  saving->name = name;
  saving->occasion = occasion;
  saving->profile = profile;
  saving->scratch = scratch;
  int error = 0;
  struct output_file file;
  for (int number = 0; !error && file_of(name.pattern, number, &file); number++)
    if (file.table != CSV_MEMORY || profile_tracks_any_memory(profile))
      error = save_file(saving, file);
  return error;
}

void output_remove(struct file_name name) {
  char path[PATH_MAX];
  struct output_file file;
  for (int number = 0; file_of(name.pattern, number, &file); number++)
    if (file_path(name, file.tag, path)) unlink(path);
}
