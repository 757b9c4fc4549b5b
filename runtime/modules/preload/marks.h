/* How a module that brings in a program's own marks reaches the runtime. */
#ifndef PROF_MODULES_PRELOAD_MARKS_H
#define PROF_MODULES_PRELOAD_MARKS_H

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "profile/profile.h"
#include "support/preload.h"

/* Weak, since a process may have lost LD_PRELOAD and kept the variable that names the module. */
extern struct preload prof_preload __attribute__((weak, visibility("default")));
#define MARKS (prof_preload.marks)

static inline bool marks_can_be_recorded(const char *kind) {
  if (&prof_preload && MARKS) return true;
  fprintf(
      stderr,
      "prof: the %s ranges of %s are not recorded, since it has lost the LD_PRELOAD of prof run\n",
      kind, program_invocation_short_name);
  return false;
}

/* Tells prof run that its option of this name has not been in vain. */
static inline void marks_found(const char *option) {
  static atomic_bool has_told;
  if (LOAD_RELAXED(has_told) || !first_time(&has_told)) return;
  int saved_errno = errno;
  char path[PATH_MAX];
  const char *folder = secure_getenv(RUN_PARTS_VARIABLE);
  if (folder && snprintf(path, sizeof path, "%s/%s" FOUND_MARKS_ENDING, folder, option) < PATH_MAX)
    mknod(path, S_IFREG | 0666, 0);
  errno = saved_errno;
}

#define WARN_ONCE(message)                                                                         \
  do {                                                                                             \
    static atomic_bool has_warned;                                                                 \
    if (first_time(&has_warned)) MARKS->warn(message);                                             \
  } while (0)

#define UNNAMED_LABEL "(unnamed)"

#endif
