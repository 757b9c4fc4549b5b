/* A file that the writer keeps open. On an old kernel it shares the program's descriptors, so each
 * use checks that the program has not closed this one and reused its number. Each function returns
 * 0 or an errno value. */
#ifndef PROF_TRACE_HELD_FILE_H
#define PROF_TRACE_HELD_FILE_H

#include <sys/types.h>

#include "base/compiler.h"

struct held_file {
  bool is_open;
  int descriptor;
  dev_t device;
  ino_t inode;
};

/* Takes the result of an open, which may have failed. */
int held_file_take(struct held_file *file, int descriptor);
int held_file_write(const struct held_file *file, const void *bytes, size_t size, uint64_t offset);
int held_file_read(const struct held_file *file, void *bytes, size_t size, uint64_t offset);
int held_file_cut(const struct held_file *file, uint64_t size);
int held_file_close(struct held_file *file);

#endif
