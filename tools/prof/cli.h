/* What prof's commands share: errors, option values, and output. Single-threaded, like all of prof.
 */
#ifndef PROF_TOOL_CLI_H
#define PROF_TOOL_CLI_H

#include <getopt.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/whole_file.h"
#include "profile/profile.h"

enum { EXIT_REGRESSION = 1, EXIT_TROUBLE = 2 };

/* All of prof's memory, which lasts until it exits. */
extern struct scratch heap;

struct command {
  const char *name, *summary, *help;
  int (*run)(int argc, char **argv);
};
extern const struct command run_command, report_command, export_command, diff_command,
    merge_command;

/* Prints "prof: ..." in text_format's syntax, and exits with EXIT_TROUBLE. */
PRINTF_LIKE(1, 2) _Noreturn void fail(const char *format, ...);

/* The same, but goes on. */
PRINTF_LIKE(1, 2) void caution(const char *format, ...);

static inline void require_memory(bool has_enough) {
  if (!has_enough) fail("out of memory");
}

/* Zeroed, from `heap`. */
void *allocate(size_t count, size_t size);
char *copy_text(const char *text); /* NULL gives NULL */
char *joined(const char *first, const char *second, const char *third);

/* For an array from malloc that starts NULL, and that has only grown by this function. */
void *room_for_one_more(void *items, size_t count, size_t size);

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

struct text text_to_stream(FILE *stream);

/* To standard output for NULL or "-"; else to a file that is replaced whole. */
struct text *output_open(const char *path);
void output_close(void);
bool output_has_colour(void);

#endif
