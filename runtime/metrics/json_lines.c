/* prof_metrics_to_json_lines. A line is one write, so those of threads and processes never mix. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/standard_error.h"
#include "base/system.h"
#include "base/whole_file.h"
#include "config/run.h"
#include "metrics/float_state.h"
#include "process/lifecycle.h"
#include "prof/metrics.h"
#include "report/files.h"
#include "report/formats.h"
#include "report/spelling.h"

enum { USUAL_DIGITS = 15, MOST_DIGITS = 17 };

/* The shortest text that reads back as the number, whatever the locale has for a decimal point. */
static void write_double(struct text *out, double number) {
  char text[64] = "null";
  for (int digits = USUAL_DIGITS; __builtin_isfinite(number) && digits <= MOST_DIGITS; digits++) {
    snprintf(text, sizeof text, "%.*g", digits, number);
    if (strtod(text, NULL) == number) break;
  }
  size_t whole = strspn(text, "-0123456789");
  const char *rest = text + whole;
  text_bytes(out, text, whole);
  if (whole && *rest != 'e') {
    rest += strcspn(rest, "0123456789");
    text_string(out, *rest ? "." : ".0");
  }
  text_string(out, rest);
}

static void write_scalar(struct text *out, struct prof_value value) {
  if (value.kind == PROF_STRING)
    json_write_string(out, value.as.string);
  else if (value.kind == PROF_DOUBLE)
    write_double(out, value.as.real);
  else
    text_string(out, spell_amount(value.as.integer).text);
}

static void write_items(struct text *out, struct prof_value list) {
  text_string(out, list.kind == PROF_MAP ? "{" : "[");
  for (const struct prof_metric *item = list.as.items; item; item = item->next) {
    if (list.kind == PROF_TOP_N) text_string(out, "[");
    if (item->name) {
      json_write_string(out, item->name);
      text_string(out, list.kind == PROF_MAP ? ": " : ", ");
    }
    write_scalar(out, item->value);
    if (list.kind == PROF_TOP_N) text_string(out, "]");
    if (item->next) text_string(out, ", ");
  }
  text_string(out, list.kind == PROF_MAP ? "}" : "]");
}

static void write_record(struct text *out, const struct prof_record *record) {
  text_format(out, "{\"start_ns\": %lu, \"end_ns\": %lu, \"status\": %d, \"metrics\": {",
              record->start_ns, record->end_ns, record->status);
  for (const struct prof_metric *metric = record->metrics; metric; metric = metric->next) {
    json_write_string(out, metric->name);
    text_string(out, ": ");
    (metric->value.kind >= PROF_MAP ? write_items : write_scalar)(out, metric->value);
    if (metric->next) text_string(out, ", ");
  }
  text_string(out, "}}\n");
  text_flush(out);
}

struct line {
  struct scratch memory;
  char *bytes;
  size_t size, room;
  bool is_cut;
};

static void add_to_line(void *destination, const char *bytes, size_t size) {
  struct line *line = destination;
  if (line->size + size > line->room) {
    char *grown = scratch_allocate(&line->memory, 2, line->size + size);
    if ((line->is_cut |= !grown)) return;
    if (line->size) memcpy(grown, line->bytes, line->size);
    line->bytes = grown;
    line->room = 2 * (line->size + size);
  }
  memcpy(line->bytes + line->size, bytes, size);
  line->size += size;
}

static int open_to_append(const char *path) {
  return (int)syscall(SYS_openat, AT_FDCWD, path,
                      O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
}

/* Half a line would spoil the next one too, so it is taken back if nothing has followed it. */
static int write_whole(int descriptor, const struct line *line) {
  size_t done = 0;
  for (long written; done < line->size; done += written > 0 ? (size_t)written : 0)
    if ((written = system_write(descriptor, line->bytes + done, line->size - done)) < 0 &&
        errno != EINTR)
      break;
  if (done == line->size) return 0;
  int error = errno;
  off_t end = lseek(descriptor, 0, SEEK_CUR);
  if (done && end == lseek(descriptor, 0, SEEK_END))
    syscall(SYS_ftruncate, descriptor, end - (off_t)done);
  return error;
}

static int append(const char *path, struct line *line) {
  int descriptor = open_to_append(path);
  if (descriptor < 0 && errno == ENOENT && *path) {
    char *copy = scratch_allocate(&line->memory, strlen(path) + 1, 1);
    if (copy) whole_file_make_folders(memcpy(copy, path, strlen(path) + 1));
    descriptor = open_to_append(path);
  }
  if (descriptor < 0) return errno;
  int error = write_whole(descriptor, line);
  return syscall(SYS_close, descriptor) != 0 && !error ? errno : error;
}

EXPORTED int prof_metrics_to_json_lines(const struct prof_record *record, void *path) {
  static _Atomic int last_error;
  if (!record || !path) return EINVAL;
  int saved_errno = errno;
  uint64_t float_state = float_state_set_aside();
  struct line line = {0};
  write_record(&(struct text){.deliver = add_to_line, .destination = &line}, record);
  int error = line.is_cut ? ENOMEM : append(path, &line);
  if (error && atomic_exchange(&last_error, error) != error)
    warn("cannot append a record to %s: %s; free some space, or name another place",
         (const char *)path, system_error_text(error));
  scratch_free(&line.memory);
  float_state_restore(float_state);
  errno = saved_errno;
  return error;
}

/* Appends from several hosts overwrite each other on NFS, and a record does not name its rank. */
static void add_rank(char *whole, const char *as_given) {
  if (!this_run.has_rank || this_run.world_size == 1 || !*as_given || whole_file_is_stream(whole))
    return;
  struct word extension = file_extension((struct word){as_given, strlen(as_given)});
  char *end = whole + strlen(whole) - extension.size;
  stpcpy(stpcpy(stpcpy(end, ".r"), spell_integer(this_run.rank).text), extension.start);
}

EXPORTED void *prof_json_lines_path(const char *path) {
  static struct known_path {
    struct known_path *next;
    const char *as_given;
    char whole[];
  } *_Atomic known_paths;
  if (!path) return NULL;
  lifecycle_start();
  struct known_path *known = known_paths;
  while (known && strcmp(known->as_given, path) != 0) known = known->next;
  if (known) return known->whole;

  int saved_errno = errno;
  const char *folder = *path == '/' ? "" : run_folder();
  size_t room = strlen(folder) + strlen(path) + sizeof "/.r" + sizeof(struct spelling);
  known = memory_permanent(sizeof *known + room + strlen(path) + 1);
  if (known) {
    stpcpy(stpcpy(stpcpy(known->whole, folder), *folder ? "/" : ""), path);
    known->as_given = memcpy(known->whole + room, path, strlen(path) + 1);
    add_rank(known->whole, path);
  }
  errno = saved_errno;
  if (!known) return NULL;
  known->next = known_paths;
  while (!atomic_compare_exchange_weak(&known_paths, &known->next, known)) {}
  return known->whole;
}
