#include "process/output.h"

#include <errno.h>
#include <string.h>

#include "base/standard_error.h"
#include "base/whole_file.h"
#include "config/options.h"
#include "report/files.h"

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
  if (format == FORMAT_JSON) {
    json_write(out, saving->profile);
    return true;
  }
  struct report_style style = options.report;
  if (!style.parts) style.parts = 1u << REPORT_TABLE;
  return report_write(out, saving->profile, &style, saving->scratch);
}

static int save_file(struct saving *saving, enum file_format format, enum csv_table table) {
  const char *tag = format != FORMAT_CSV ? "" : table == CSV_TIMING ? "_timing" : "_memory";
  int error = ENAMETOOLONG;
  if (file_path(saving->name, tag, saving->path)) {
    /* A flush skips streams: its thread does not share the program's descriptors, and each flush
     * would print the report again. */
    if (saving->occasion != OUTPUT_ONCE && whole_file_is_stream(saving->path)) return 0;
    whole_file_open(&saving->file, saving->path);
    error = whole_file_close(&saving->file, write_contents(saving, format, table) ? 0 : ENOMEM);
  }
  /* Unlike strerror, strerrordesc_np reads no locale. */
  if (error && saving->occasion != OUTPUT_FLUSH_AFTER_FAILURE)
    warn("cannot write %s: %s. Any earlier file is kept; free some space, or name another place",
         saving->path, strerrordesc_np(error));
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
  enum file_format format = file_format_of(name.pattern);
  int error = save_file(saving, format, CSV_TIMING);
  if (!error && format == FORMAT_CSV && profile_tracks_any_memory(profile))
    error = save_file(saving, format, CSV_MEMORY);
  return error;
}
