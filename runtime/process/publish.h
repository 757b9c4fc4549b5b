/* Takes a snapshot and sends it where it should go. Safe on any thread. */
#ifndef PROF_PROCESS_PUBLISH_H
#define PROF_PROCESS_PUBLISH_H

#include <stdio.h>

#include "base/memory.h"
#include "process/output.h"
#include "profile/profile.h"

/* To the output files and standard error. Safe in a signal handler; `signal_name` is NULL at exit.
 */
void publish_final(const char *signal_name);

/* These two need the cycle's lock. The second writes the output files alone, and returns false if
 * that failed. */
void publish_cycle(void);
bool publish_to_outputs(enum occasion occasion);

void publish_to_stream(FILE *file, const char *label, size_t iterations);

/* Only that label, unless it is NULL. Returns 0, or an errno value after a warning. */
int publish_to_file(const char *name, const char *label);

/* All that a file would hold, for a thread of the runtime's own. False if memory ran out. */
bool publish_take(struct profile *profile, struct scratch *scratch);

/* The profile so far, in `scratch`. False, after a warning, if memory ran out. */
bool publish_to_program(struct profile *profile, struct scratch *scratch);

/* The next program keeps the process's id, so this one saves under a name of its own. If the exec
 * fails, that file must go, since the report at exit will hold it all. */
void publish_before_exec(void);
void publish_undo_exec(void);

#endif
