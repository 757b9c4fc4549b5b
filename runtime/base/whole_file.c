#include "base/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/name_clash.h"
#include "base/stream.h"
#include "base/system.h"

enum { MOST_LINKS = 8 };

static void deliver(void *destination, const char *bytes, size_t size) {
  struct whole_file *file = destination;
  if (!file->error) file->error = stream_write(file->descriptor, bytes, size);
}

int whole_file_make_folders(char *path) {
  int error = 0;
  for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    if (mkdir(path, 0777) != 0 && errno != EEXIST && !error) error = errno;
  }
  return error;
}

static size_t folder_size(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (size_t)(slash + 1 - path) : 0;
}

/* A rename would replace a link, and not the file that it names. */
static void follow_links(struct whole_file *file) {
  char *target = file->temporary;
  for (int links = 0; links < MOST_LINKS; links++) {
    ssize_t size = readlink(file->path, target, PATH_MAX - 1);
    size_t kept = size > 0 && target[0] != '/' ? folder_size(file->path) : 0;
    if (size <= 0 || kept + (size_t)size >= PATH_MAX) return;
    memcpy(file->path + kept, target, (size_t)size);
    file->path[kept + (size_t)size] = '\0';
  }
}

static int open_file(const char *path, int flags) {
  return (int)syscall(SYS_openat, AT_FDCWD, path, O_CLOEXEC | O_NOCTTY | flags, 0666);
}

/* The name is random, since processes in other containers or on other hosts may share the folder
 * and have the same ids. */
int whole_file_open_beside(const char *path, char temporary[PATH_MAX], int access) {
  static const char prefix[] = ".prof-";
  size_t size = folder_size(path);
  errno = ENAMETOOLONG;
  if (size + sizeof prefix + sizeof(struct spelling) >= PATH_MAX) return -1;
  memcpy(temporary, path, size);
  memcpy(temporary + size, prefix, sizeof prefix);
  int descriptor;
  do {
    uint64_t number =
        hash_mix(system_time_ns(CLOCK_REALTIME) + hash_mix((uint64_t)system_thread_id()));
    memcpy(temporary + size + strlen(prefix), spell_decimal(number, 0, ".tmp").text,
           sizeof(struct spelling));
    descriptor = open_file(temporary, access | O_CREAT | O_EXCL);
  } while (descriptor < 0 && errno == EEXIST);
  return descriptor;
}

static int open_temporary(struct whole_file *file) {
  follow_links(file);
  int folder_error = whole_file_make_folders(file->path);
  file->descriptor = whole_file_open_beside(file->path, file->temporary, O_WRONLY);
  if (file->descriptor >= 0) return 0;
  return errno == ENOENT && folder_error ? folder_error : errno;
}

/* The descriptor, of standard output or error, that the path leads to; or -1. A rename over its
 * file would destroy what else has been, and will be, written there. */
static int stream_at(const char *path) {
  static const char *const streams[] = {[1] = "/proc/self/fd/1", [2] = "/proc/self/fd/2"};
  struct stat file, stream;
  for (int descriptor = 1; descriptor <= 2 && stat(path, &file) == 0; descriptor++)
    if (stat(streams[descriptor], &stream) == 0 && stream.st_dev == file.st_dev &&
        stream.st_ino == file.st_ino)
      return descriptor;
  return -1;
}

bool whole_file_is_stream(const char *path) {
  struct stat existing;
  return stat(path, &existing) == 0 && (!S_ISREG(existing.st_mode) || stream_at(path) >= 0);
}

/* Whether a folder refuses a new name, which says nothing about the file that is there. That may be
 * mounted into a container, or be the only one that this user may write. */
static bool is_refusal(int error) {
  return error == EACCES || error == EPERM || error == EROFS || error == EBUSY || error == EXDEV;
}

void whole_file_open(struct whole_file *file, const char *path) {
  struct stat existing;
  bool exists = stat(path, &existing) == 0;
  file->text = (struct text){.deliver = deliver, .destination = file};
  file->descriptor = -1;
  file->is_in_place = false;
  file->temporary[0] = file->path[0] = '\0';
  strncat(file->path, path, PATH_MAX - 1);
  if (!*path || strlen(path) >= PATH_MAX) {
    file->error = *path ? ENAMETOOLONG : ENOENT;
  } else if (whole_file_is_stream(path)) {
    int stream = stream_at(path);
    file->descriptor = stream >= 0 ? fcntl(stream, F_DUPFD_CLOEXEC, 0) : stream_open(path, 0);
    file->error = file->descriptor < 0 ? errno : 0;
  } else {
    file->error = open_temporary(file);
    if (exists && file->descriptor >= 0) fchmod(file->descriptor, existing.st_mode & 0777);
    if (exists && is_refusal(file->error)) {
      file->temporary[0] = '\0';
      file->is_in_place = true;
      file->descriptor = name_clash_lock(path);
      file->error =
          file->descriptor < 0 || syscall(SYS_ftruncate, file->descriptor, 0L) != 0 ? errno : 0;
    }
  }
}

static int close_file(int descriptor, int error) {
  return syscall(SYS_close, descriptor) != 0 && !error ? errno : error;
}

static int copy_in_place(const char *from_path, const char *to_path) {
  int from = open_file(from_path, O_RDONLY);
  int to = from < 0 ? -1 : stream_open(to_path, O_TRUNC);
  long copied = -1;
  while (to >= 0 && (copied = sendfile(to, from, NULL, INT_MAX)) > 0) {}
  int error = copied < 0 ? errno : 0;
  return close_file(from, close_file(to, error));
}

static int replace(const char *from, const char *to) {
  if (rename(from, to) == 0) return 0;
  int error = is_refusal(errno) ? copy_in_place(from, to) : errno;
  if (error) return error;
  name_clash_mark_own(to);
  unlink(from);
  return 0;
}

int whole_file_move(const char *from, char to[PATH_MAX]) {
  return name_clash_move(from, to, replace);
}

int whole_file_close(struct whole_file *file, int error) {
  text_flush(&file->text);
  if (file->error) error = file->error;
  if (file->descriptor < 0) return error;
  if (file->is_in_place) name_clash_mark_own(file->path);
  error = close_file(file->descriptor, error);
  if (!file->temporary[0]) return error;
  if (!error) error = whole_file_move(file->temporary, file->path);
  if (error) unlink(file->temporary);
  return error;
}

const char *whole_file_remedy(int error) {
  if (error == ENOSPC || error == EDQUOT) return "free some space, or name another place";
  if (error == EMFILE || error == ENFILE) return "close some files, or raise ulimit -n";
  if (error == ENOMEM) return "raise the process's memory limit";
  if (error == EEXIST) return "another process uses that name, so put %h and %p in it";
  if (error == EFBIG) return "raise ulimit -f";
  if (error == ETIMEDOUT || error == EPIPE) return "give it a reader, or name a regular file";
  return "name another place";
}
