#include "config/file_names.h"

#include <string.h>

#include "base/memory.h"
#include "base/system.h"
#include "base/text.h"
#include "config/run.h"

enum { SECONDS_PER_DAY = 86400 };

/* %!PID stands for .p%p in every process but that one, which keeps its names through an exec. */
#define UNLESS_PROCESS "!"

struct builder {
  char *next;
  size_t room; /* with that of the final NUL; 0 once something has not fitted */
};

static void add_bytes(struct builder *builder, const char *bytes, size_t size) {
  if (size >= builder->room) builder->room = 0;
  if (!builder->room) return;
  memcpy(builder->next, bytes, size);
  builder->next += size;
  builder->room -= size;
  *builder->next = '\0';
}

static void add(struct builder *builder, const char *string) {
  add_bytes(builder, string, strlen(string));
}

/* gmtime takes a lock, and may read the time zone's file. */
static void add_time(struct builder *builder, uint64_t seconds) {
  static const unsigned month_days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  uint64_t day = seconds / SECONDS_PER_DAY, year = 1970, month = 0;
  for (;;) {
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    unsigned days = month_days[month] + (month == 1 && is_leap);
    if (day < days) break;
    day -= days;
    month = (month + 1) % 12;
    year += month == 0;
  }
  seconds %= SECONDS_PER_DAY;
  add(builder, spell_integer(year * 10000 + (month + 1) * 100 + day + 1).text);
  add(builder, "-");
  /* The 1 in front keeps the hour's zeros. */
  add(builder,
      spell_integer(1000000 + seconds / 3600 * 10000 + seconds / 60 % 60 * 100 + seconds % 60)
              .text +
          1);
}

static bool add_field(struct builder *builder, char letter, uint64_t step) {
  if (letter == 'p')
    add(builder, spell_integer(this_run.pid).text);
  else if (letter == 'r')
    add(builder, spell_integer(this_run.rank).text);
  else if (letter == 'h')
    add(builder, this_run.host ? this_run.host : "unknown");
  else if (letter == 't')
    add_time(builder, this_run.start_time);
  else if (letter == 's')
    add(builder, spell_integer(step).text);
  else if (letter == '%')
    add(builder, "%");
  else
    return false;
  return true;
}

static bool has_field(struct word name, char letter) {
  for (size_t i = 0; i + 1 < name.size; i++)
    if (name.start[i] == '%' && name.start[++i] == letter) return true;
  return false;
}

static void add_suffix(struct builder *builder, char letter, uint64_t step) {
  add(builder, (const char[]){'.', letter, '\0'});
  add_field(builder, letter, step);
}

static bool tells_processes_apart(struct word name) {
  return has_field(name, 'p') || has_field(name, *UNLESS_PROCESS);
}

/* Returns the end of the process id that starts at `digits`. */
static const char *add_unless_process(struct builder *builder, const char *digits,
                                      const char *end) {
  uint64_t owner = 0;
  for (; digits < end && *digits >= '0' && *digits <= '9'; digits++)
    owner = owner * 10 + (uint64_t)(*digits - '0');
  if (owner != this_run.pid) add_suffix(builder, 'p', 0);
  return digits;
}

bool file_path(struct file_name file, const char *tag, char path[PATH_MAX]) {
  struct word name = file.pattern;
  struct builder builder = {path, PATH_MAX};
  struct word extension = file_extension(name);
  if (name.start[0] != '/' && *run_folder()) {
    add(&builder, run_folder());
    add(&builder, "/");
  }
  for (const char *next = name.start; next < extension.start; next++) {
    if (*next == '%' && add_field(&builder, next[1], file.step))
      next++;
    else if (*next == '%' && next[1] == *UNLESS_PROCESS)
      next = add_unless_process(&builder, next + 2, extension.start) - 1;
    else
      add_bytes(&builder, next, 1);
  }
  if (file_is_folder(name)) add(&builder, NAME_IN_FOLDER);
  bool tells_ranks_apart = has_field(name, 'r') || (has_field(name, 'p') && has_field(name, 'h'));
  if (this_run.has_peers && !tells_ranks_apart) add_suffix(&builder, 'r', 0);
  if (this_run.is_forked && !tells_processes_apart(name)) add_suffix(&builder, 'p', 0);
  if (file.is_before_exec) {
    add(&builder, ".x");
    add(&builder, spell_integer(run_image_id).text);
  }
  if (file.is_one_of_cycles && !has_field(name, 's')) add_suffix(&builder, 's', file.step);
  add(&builder, tag);
  add_bytes(&builder, extension.start, extension.size);
  return builder.room;
}

static void add_name_for_children(struct builder *builder, struct word name, const char *tag) {
  struct word extension = file_extension(name);
  add_bytes(builder, name.start, name.size - extension.size);
  if (file_is_folder(name)) add(builder, NAME_IN_FOLDER);
  if (!tells_processes_apart(name)) {
    add(builder, "%" UNLESS_PROCESS);
    add(builder, spell_integer((uint64_t)system_process_id()).text);
  }
  add(builder, tag);
  add_bytes(builder, extension.start, extension.size);
}

/* The entry is replaced where it stands: setenv calls malloc, and main's own envp would not see it.
 */
void file_names_protect_from_children(char **variable) {
  const char *value = strchr(*variable, '=') + 1, *separator = "";
  size_t size = strlen(*variable) + 1;
  for (struct word names = word_trimmed(value), name; word_next_item(&names, &name);)
    size += FORMATS_IN_FOLDER * (name.size + sizeof(NAME_IN_FOLDER "%" UNLESS_PROCESS ".json,") +
                                 sizeof(struct spelling));
  char *changed = memory_permanent(size);
  if (!changed) return;
  struct builder builder = {changed, size};
  add_bytes(&builder, *variable, (size_t)(value - *variable));
  for (struct word names = word_trimmed(value), name; word_next_item(&names, &name);) {
    for (int file = 0; file < (file_is_folder(name) ? FORMATS_IN_FOLDER : 1);
         file++, separator = ",") {
      add(&builder, separator);
      add_name_for_children(&builder, name, file_is_folder(name) ? file_extensions[file] : "");
    }
  }
  if (builder.room) *variable = changed;
}
