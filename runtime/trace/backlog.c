#include "trace/backlog.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "trace/held_file.h"

static struct held_file file;
static uint64_t added, taken;

/* Not every file system has O_TMPFILE. */
int backlog_open(const char *trace_path) {
  char path[PATH_MAX] = "";
  struct spelling suffix = spell_decimal((uint64_t)system_thread_id(), 0, ".backlog");
  added = taken = 0;
  if (strlen(trace_path) + sizeof suffix >= sizeof path) return ENAMETOOLONG;
  strncat(path, trace_path, sizeof path - 1);
  strncat(path, suffix.text, sizeof suffix);
  int error = held_file_open(&file, path, O_CREAT | O_EXCL);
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
