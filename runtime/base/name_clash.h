/* Keeps processes that run at the same time from replacing each other's files, whatever they take
 * their ranks to be. A file is another's if another profiled process has written it since this one
 * started, or if it is locked. Any other file, such as the last run's, is replaced.
 * Safe on any thread and in signal handlers. */
#ifndef PROF_BASE_NAME_CLASH_H
#define PROF_BASE_NAME_CLASH_H

#include <limits.h>

#include "base/compiler.h"

/* With a number, this goes before the extension of a name that was taken. */
#define NAME_CLASH_SUFFIX ".dup"

/* Until the start, no file is another's. */
void name_clash_start(void);
void name_clash_after_fork(void);

/* Moves a file to `path` or, with a warning, to the first name after it that is not another's,
 * which it leaves in `path`. This and `replace` return 0 or an errno value. */
int name_clash_move(const char *from, char path[PATH_MAX],
                    int (*replace)(const char *from, const char *to));

/* Opens a file for writing, and keeps others from it until it is closed. Returns its descriptor, or
 * -1 with errno, which is EEXIST if the file is another's. */
int name_clash_lock(const char *path);

/* To be called after writing to a file in place, while it is still locked. */
void name_clash_mark_own(const char *path);

#endif
