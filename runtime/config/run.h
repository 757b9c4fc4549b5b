/* What is known of this run: its command, host, rank and folder. Constant after run_start. */
#ifndef PROF_CONFIG_RUN_H
#define PROF_CONFIG_RUN_H

#include "base/memory.h"
#include "base/words.h"
#include "profile/profile.h"

extern HIDDEN struct profile_run this_run;

/* Tells apart the programs that one process runs, each after an exec. */
extern HIDDEN uint64_t run_image_id;

/* `ranks` is the value of PROF_RANKS. */
void run_start(struct word ranks);
void run_after_fork(void);

/* Whether PROF_RANKS has this process record, and write files. */
bool run_is_chosen(void);

/* The folder that the program started in; empty if that is not known. */
const char *run_folder(void);

/* The command line, or its start if it is very long. May be NULL. */
const char *run_command(struct scratch *scratch);

#endif
