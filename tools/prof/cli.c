#include "cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/name_clash.h"
#include "base/words.h"
#include "reader.h"

struct scratch heap;

static struct whole_file output_file = {.descriptor = -1};
static const char *output_path, *being_read;

static void deliver(void *stream, const char *bytes, size_t size) {
  fwrite(bytes, 1, size, stream);
}

PRINTF_LIKE(1, 0) static void say(const char *format, va_list arguments) {
  struct text out = text_to_stream(stderr);
  text_string(&out, "prof: ");
  text_format_list(&out, format, arguments);
  text_string(&out, "\n");
  text_flush(&out);
}

void caution(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
}

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
  if (output_path) whole_file_close(&output_file, ECANCELED);
  exit(EXIT_TROUBLE);
}

void fail_for_memory(void) {
  fail("out of memory%s%s; raise the memory limit, or use a machine with more",
       being_read ? " while reading " : "", being_read ? being_read : "");
}

void *malloc_or_fail(size_t size) {
  void *memory = malloc(size);
  require_memory(memory);
  return memory;
}

void *allocate(size_t count, size_t size) {
  void *memory = scratch_allocate(&heap, count, size);
  require_memory(memory);
  return memory;
}

char *copy_text(const char *text) {
  return text ? memcpy(allocate(strlen(text) + 1, 1), text, strlen(text) + 1) : NULL;
}

char *joined(const char *first, const char *second, const char *third) {
  char *text = allocate(strlen(first) + strlen(second) + strlen(third) + 1, 1);
  stpcpy(stpcpy(stpcpy(text, first), second), third);
  return text;
}

void *room_for_one_more(void *items, size_t count, size_t size) {
  if (count & (count - 1)) return items;
  items = reallocarray(items, max_u64(2 * count, 1), size);
  require_memory(items);
  return items;
}

uint32_t *index_in(struct index_entry **table, const char *text, uint64_t number) {
  struct function_table memory = {.scratch = &heap};
  struct index_entry *entry = table_entry(&memory, table, text, number);
  require_memory(!memory.is_out_of_memory);
  return &entry->index;
}

int next_option(const struct command *command, int argc, char **argv, const char *letters,
                const struct option *options) {
  int first = optind, option = getopt_long(argc, argv, letters, options, NULL);
  if (option == 'h') {
    fputs(command->help, stdout);
    exit(EXIT_SUCCESS);
  }
  bool is_letter = optopt && (optind == first || strncmp(argv[optind - 1], "--", 2) != 0);
  if (option == '?' || option == ':')
    fail("%s %s; see prof %s --help", is_letter ? (char[]){'-', (char)optopt, 0} : argv[optind - 1],
         option == ':' ? "needs a value" : "is not an option", command->name);
  return option;
}

unsigned option_choice(const char *option, const char *const *names, size_t count) {
  int choice = word_find(word_trimmed(optarg), names, count);
  if (choice >= 0) return (unsigned)choice;
  char valid[512];
  for (size_t i = 0, used = 0; i < count && used < sizeof valid; i++)
    if (names[i])
      used += (size_t)snprintf(valid + used, sizeof valid - used, "%s%s", i ? ", " : "", names[i]);
  fail("%s takes one of %s, not \"%s\"", option, valid, optarg);
}

uint64_t option_count(const char *option) {
  uint64_t count;
  if (!word_to_number(word_trimmed(optarg), &count) || !count)
    fail("%s takes a number above 0, not \"%s\"", option, optarg);
  return count;
}

const char *only_file(const struct command *command, int argc, char **argv) {
  if (argc - optind != 1)
    fail("%s takes one profile; see prof %s --help", command->name, command->name);
  return argv[optind];
}

void load_stream(FILE *file, const char *name, struct profile *profile, struct scratch *scratch) {
  char cause[READ_ERROR_SIZE];
  being_read = name;
  if (!profile_read(file, profile, scratch, cause)) fail("%s: %s", name, cause);
  being_read = NULL;
  fclose(file);
}

void load(const char *path, struct profile *profile, struct scratch *scratch) {
  FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
  if (!file) fail("%s: %s", path, strerror(errno));
  load_stream(file, path, profile, scratch);
}

struct text text_to_stream(FILE *stream) {
  return (struct text){
      .deliver = deliver, .destination = stream, .screen = screen_of(fileno(stream))};
}

struct text *output_open(const char *path) {
  if (path && strcmp(path, "-") != 0)
    whole_file_open(&output_file, output_path = path);
  else
    output_file.text = text_to_stream(stdout);
  return &output_file.text;
}

const char *output_close(void) {
  const char *path = output_path;
  output_path = NULL;
  text_flush(&output_file.text);
  int error = path                               ? whole_file_close(&output_file, 0)
              : fflush(stdout) || ferror(stdout) ? errno
                                                 : 0;
  if (error) fail("cannot write %s: %s", path ? path : "standard output", strerror(error));
  bool has_moved = path && strstr(basename(output_file.path), NAME_CLASH_SUFFIX);
  return has_moved ? copy_text(output_file.path) : path;
}

bool output_has_colour(void) {
  const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
  return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
         !(terminal && strcmp(terminal, "dumb") == 0);
}
