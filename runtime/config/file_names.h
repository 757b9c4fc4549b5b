/* The names of output files: their patterns, and keeping processes apart. */
#ifndef PROF_CONFIG_FILE_NAMES_H
#define PROF_CONFIG_FILE_NAMES_H

#include <limits.h>

#include "report/formats.h"

struct file_name {
  struct word pattern;
  uint64_t step;
  bool is_one_of_cycles; /* the schedule uses the pattern again, with other steps */
  bool is_before_exec;
};

/* The absolute path for a name, with `tag` before the extension. For a file in a folder, `tag` is
 * the extension. False if the path is too long. */
bool file_path(struct file_name file, const char *tag, char path[PATH_MAX]);

/* Adds the process id pattern to the file names in this environment entry, so that child programs
 * do not overwrite this one's files. Call it at the start. */
void file_names_protect_from_children(char **variable);

#endif
