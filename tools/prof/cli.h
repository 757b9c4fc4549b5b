/* What prof's commands share: errors, option values, and output. Single-threaded, like all of prof.
 */
#ifndef PROF_TOOL_CLI_H
#define PROF_TOOL_CLI_H

#include <getopt.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/whole_file.h"
#include "profile/function_table.h"

enum { EXIT_REGRESSION = 1, EXIT_TROUBLE = 2 };

/* All of prof's memory, which lasts until it exits. */
extern struct scratch heap;

struct command {
  const char *name, *summary, *help;
  int (*run)(int argc, char **argv);
};
extern const struct command run_command, report_command, export_command, diff_command,
    compare_command, merge_command, fetch_command, subtract_command;

/* Prints "prof: ..." in text_format's syntax, and exits with EXIT_TROUBLE. */
PRINTF_LIKE(1, 2) _Noreturn void fail(const char *format, ...);

/* The same, but goes on. */
PRINTF_LIKE(1, 2) void caution(const char *format, ...);

_Noreturn void fail_for_memory(void);

static inline void require_memory(bool has_enough) {
  if (!has_enough) fail_for_memory();
}

/* For jansson, which would report a failed allocation as a mistake in the file, or not at all. */
void *malloc_or_fail(size_t size);

/* Zeroed, from `heap`. */
void *allocate(size_t count, size_t size);
char *copy_text(const char *text); /* NULL gives NULL */
char *joined(const char *first, const char *second, const char *third);

/* For an array from malloc that starts NULL, and that has only grown by this function. */
void *room_for_one_more(void *items, size_t count, size_t size);

/* The entry for that key in a table that starts as NULL. A new one holds PROFILE_NONE. */
uint32_t *index_in(struct index_entry **table, const char *text, uint64_t number);

/* getopt_long, which also serves --help and fails on a mistake. The options hold {"help", 'h'}. */
int next_option(const struct command *command, int argc, char **argv, const char *letters,
                const struct option *options);

/* These read optarg, or fail with what the option takes. */
unsigned option_choice(const char *option, const char *const *names, size_t count);
uint64_t option_count(const char *option);

/* The one file that follows the options. */
const char *only_file(const struct command *command, int argc, char **argv);

/* Reads a profile, or fails. "-" is standard input. */
void load(const char *path, struct profile *profile, struct scratch *scratch);

/* The same from an open file, which it closes. */
void load_stream(FILE *file, const char *name, struct profile *profile, struct scratch *scratch);

struct text text_to_stream(FILE *stream);

/* To standard output for NULL or "-"; else to a file that is replaced whole. */
struct text *output_open(const char *path);

/* Returns the file's path, which is a new one if another process had taken the name. */
const char *output_close(void);
bool output_has_colour(void);

#endif
