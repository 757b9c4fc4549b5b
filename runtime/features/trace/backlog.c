#include "features/trace/backlog.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/whole_file.h"
#include "features/trace/held_file.h"

static struct held_file file;
static uint64_t added, taken;

/* Not every file system has O_TMPFILE. */
int backlog_open(const char *trace_path) {
  char path[PATH_MAX];
  added = taken = 0;
  int error = held_file_take(&file, whole_file_open_beside(trace_path, path, O_RDWR));
  if (!error) unlink(path);
  return error;
}

int backlog_add(const struct trace_event *events, size_t count) {
  /* The same pages serve again, so a run that the writer keeps up with needs little disk. */
  if (taken == added) added = taken = 0;
  int error = held_file_write(&file, events, count * sizeof *events, added * sizeof *events);
  if (!error) added += count;
  return error;
}

int backlog_take(struct trace_event *events, size_t room, size_t *count) {
  size_t wanted = min_u64(room, added - taken);
  int error =
      wanted ? held_file_read(&file, events, wanted * sizeof *events, taken * sizeof *events) : 0;
  taken = error ? added : taken + wanted;
  *count = error ? 0 : wanted;
  return error;
}

void backlog_close(void) {
  held_file_close(&file);
  added = taken = 0;
}
