/* Takes a snapshot and sends it where it should go. Safe on any thread. */
#ifndef PROF_PROCESS_PUBLISH_H
#define PROF_PROCESS_PUBLISH_H

#include <stdio.h>

/* To standard error. Safe in a signal handler; `signal_name` is NULL at exit. */
void publish_final(const char *signal_name);

void publish_to_stream(FILE *file, const char *label, size_t iterations);

/* From now on, reports name the process. */
void publish_begin_child(void);

#endif
