#include "installation.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "words.h"

char *installed(const char *name) {
  char self[PATH_MAX];
  if (!realpath("/proc/self/exe", self)) fail("cannot find my own folder: %s", strerror(errno));
  char *path = text_of("%s/%s", dirname(dirname(self)), name);
  if (access(path, F_OK) != 0) fail("%s is missing; install profrewrite again", path);
  return path;
}
