/* Counts the program's steps, and switches recording as PROF_SCHEDULE says. Safe on any thread. */
#ifndef PROF_PROCESS_SCHEDULE_H
#define PROF_PROCESS_SCHEDULE_H

#include "prof/prof.h"

/* The caller must hold no claim. Keeps errno. */
void schedule_step(void);

void schedule_set_callback(prof_cycle_callback callback, void *context);

/* At the end of the run: warns if the steps were too few for a report. */
void schedule_explain_silence(void);

#endif
