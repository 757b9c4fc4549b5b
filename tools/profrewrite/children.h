/* Child processes, and the temporary folder that is removed however the command ends. */
#ifndef PROFREWRITE_CHILDREN_H
#define PROFREWRITE_CHILDREN_H

#include "words.h"

struct outcome {
  int status; /* as a shell gives it */
  char *errors;
};

/* Runs `work` in a child, whose standard error is kept. It exits with the result. */
struct outcome run_function(int (*work)(const void *argument), const void *argument);

/* `settings` are more NAME=VALUE for the environment, or NULL. */
struct outcome run_command(const struct words *command, const struct words *settings);

/* A command may be run several times, so only the last run's standard output is the user's. */
void print_last_output(void);

/* Asks a compiler, in English. `errors` has its standard output too. */
struct outcome run_query(const struct words *command);

/* Takes this process's place. */
_Noreturn void run_instead(const struct words *command);

/* Puts a file with the same bytes in its place, which each child then reads from the start. */
void keep_standard_input(void);

/* Made on first use. */
const char *temporary_folder(void);

#endif
