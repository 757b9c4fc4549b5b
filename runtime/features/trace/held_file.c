#include "features/trace/held_file.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

int held_file_take(struct held_file *file, int descriptor) {
  struct stat status;
  *file = (struct held_file){0};
  if (descriptor < 0 || fstat(descriptor, &status) != 0) return errno;
  *file = (struct held_file){true, descriptor, status.st_dev, status.st_ino};
  return 0;
}

static bool is_intact(const struct held_file *file) {
  struct stat status;
  return file->is_open && fstat(file->descriptor, &status) == 0 && status.st_dev == file->device &&
         status.st_ino == file->inode;
}

static int transfer(long call, const struct held_file *file, uintptr_t bytes, size_t size,
                    uint64_t offset) {
  if (!is_intact(file)) return EBADF;
  for (size_t done = 0; done < size;) {
    long moved = syscall(call, file->descriptor, bytes + done, size - done, offset + done);
    if (moved == 0) return EIO;
    if (moved < 0 && errno != EINTR) return errno;
    if (moved > 0) done += (size_t)moved;
  }
  return 0;
}

int held_file_write(const struct held_file *file, const void *bytes, size_t size, uint64_t offset) {
  return transfer(SYS_pwrite64, file, (uintptr_t)bytes, size, offset);
}

int held_file_read(const struct held_file *file, void *bytes, size_t size, uint64_t offset) {
  return transfer(SYS_pread64, file, (uintptr_t)bytes, size, offset);
}

int held_file_cut(const struct held_file *file, uint64_t size) {
  if (!is_intact(file)) return EBADF;
  return syscall(SYS_ftruncate, file->descriptor, size) == 0 ? 0 : errno;
}

int held_file_close(struct held_file *file) {
  bool has_failed = is_intact(file) && syscall(SYS_close, file->descriptor) != 0;
  file->is_open = false;
  return has_failed ? errno : 0;
}
