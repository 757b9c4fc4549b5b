/* Preloaded into the compiler; see overlay.h. Since no path changes, neither do dependency files,
 * __FILE__ or debug information. gcc's preprocessor reads through open, and its diagnostics through
 * fopen, so those quote the original. It acts only in cc1 and cc1plus, which have one thread. */
#undef _FORTIFY_SOURCE
#include "overlay.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The folder of the source that is being compiled, once that has been opened. */
static int source_folder = -1;

static bool is_gcc(void) {
  return strcmp(program_invocation_short_name, "cc1") == 0 ||
         strcmp(program_invocation_short_name, "cc1plus") == 0;
}

static void look_for_source(const char *identity) {
  const char *overlay = getenv(OVERLAY_VARIABLE);
  char path[PATH_MAX];
  if (!overlay || snprintf(path, sizeof path, "%s/%s", overlay, identity) >= PATH_MAX) return;
  source_folder = openat(AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (source_folder >= 0) mknodat(source_folder, OVERLAY_USED, S_IFREG | 0600, 0);
}

static int rewritten_or(int original) {
  struct stat status;
  char identity[48];
  if (fstat(original, &status) != 0) return original;
  snprintf(identity, sizeof identity, OVERLAY_IDENTITY, (uintmax_t)status.st_dev,
           (uintmax_t)status.st_ino);
  if (source_folder < 0) look_for_source(identity);
  int rewritten = source_folder < 0 ? -1 : openat(source_folder, identity, O_RDONLY);
  if (rewritten < 0) return original;
  close(original);
  return rewritten;
}

static int open_warning(const char *name) {
  char second_name[NAME_MAX];
  snprintf(second_name, sizeof second_name, "%s" OVERLAY_COMPILED, name);
  symlinkat(name, source_folder, second_name);
  return openat(source_folder, name, O_RDONLY);
}

static bool is_precompiled_header(const char *path) {
  const char *extension = strrchr(path, '.');
  return (extension && strcmp(extension, ".gch") == 0) || strstr(path, ".gch/");
}

static int open_for_gcc(const char *path, int flags) {
  if (source_folder >= 0) {
    const char *name = basename(path);
    if (strncmp(name, OVERLAY_UNSEEN, strlen(OVERLAY_UNSEEN)) == 0) return open_warning(name);
    /* It lacks this source's changes, so gcc is left to read the header itself. */
    if (is_precompiled_header(path)) {
      errno = ENOENT;
      return -1;
    }
  }
  int original = openat(AT_FDCWD, path, flags);
  return original < 0 ? original : rewritten_or(original);
}

__attribute__((visibility("default"))) int open(const char *path, int flags, ...) {
  mode_t mode = 0;
  if ((flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE) {
    va_list arguments;
    va_start(arguments, flags);
    mode = va_arg(arguments, mode_t);
    va_end(arguments);
  } else if ((flags & O_ACCMODE) == O_RDONLY && is_gcc()) {
    return open_for_gcc(path, flags);
  }
  return openat(AT_FDCWD, path, flags, mode);
}

__attribute__((visibility("default"), alias("open"))) int open64(const char *path, int flags, ...);
