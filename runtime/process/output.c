#include "process/output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/standard_error.h"
#include "base/system.h"
#include "base/whole_file.h"
#include "config/options.h"

/* Too large for the stack of a signal handler or a small thread. */
struct saving {
  struct whole_file file;
  char path[PATH_MAX];
  struct file_name name;
  enum occasion occasion;
  const struct profile *profile;
  struct scratch *scratch;
};

static int save_file(struct saving *saving, struct output_file file) {
  int error = ENAMETOOLONG;
  if (file_path(saving->name, file.tag, saving->path)) {
    /* A flush skips streams: its thread does not share the program's descriptors, and each flush
     * would print the report again. */
    if (saving->occasion != OUTPUT_ONCE && whole_file_is_stream(saving->path)) return 0;
    whole_file_open(&saving->file, saving->path);
    bool is_complete =
        file_write(&saving->file.text, file, saving->profile, options.report, saving->scratch);
    error = whole_file_close(&saving->file, is_complete ? 0 : ENOMEM);
  }
  if (error && saving->occasion != OUTPUT_FLUSH_AFTER_FAILURE)
    warn("cannot write %s: %s. Any earlier file is kept; %s", saving->path,
         system_error_text(error), whole_file_remedy(error));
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
    if (file_has_contents(file, profile)) error = save_file(saving, file);
  return error;
}

void output_remove(struct file_name name) {
  char path[PATH_MAX];
  struct output_file file;
  for (int number = 0; file_of(name.pattern, number, &file); number++)
    if (file_path(name, file.tag, path)) unlink(path);
}
