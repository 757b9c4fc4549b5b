/* Writes a file so that it is replaced whole or not at all, or in place where it cannot be
 * replaced. Safe in signal handlers. */
#ifndef PROF_BASE_WHOLE_FILE_H
#define PROF_BASE_WHOLE_FILE_H

#include <limits.h>

#include "base/text.h"

struct whole_file {
  struct text text; /* write to this */
  int descriptor, error;
  bool is_in_place;                         /* a regular file that cannot be replaced */
  char path[PATH_MAX], temporary[PATH_MAX]; /* the second is empty when writing in place */
};

/* Whether the path is a device, a pipe, or the file of standard output or error. Those are written
 * to, and never replaced. */
bool whole_file_is_stream(const char *path);

/* Makes the folders before the path's last slash. Returns 0, or the errno value of the first
 * failure. */
int whole_file_make_folders(char *path);

/* Makes a file with a new name in the folder of `path`. Returns its descriptor, or -1 with errno.
 */
int whole_file_open_beside(const char *path, char temporary[PATH_MAX], int access);

/* Makes the missing folders. A failure shows at whole_file_close. */
void whole_file_open(struct whole_file *file, const char *path);

/* With an `error` of its own, the caller abandons the file. Returns 0 or an errno value. The file's
 * `path` then says where it went, which is elsewhere if the name was taken (base/name_clash.h). */
int whole_file_close(struct whole_file *file, int error);

/* The same last step, for a file that is written already. */
int whole_file_move(const char *from, char to[PATH_MAX]);

/* What the user can do about a write that failed with this errno value. */
const char *whole_file_remedy(int error);

#endif
