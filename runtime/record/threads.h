/* Gives each thread a recorder, and hands those of finished threads on to new ones, so that memory
 * follows the number of live threads. Lock-free. */
#ifndef PROF_RECORD_THREADS_H
#define PROF_RECORD_THREADS_H

#include "record/recorder.h"

void threads_start(void);

/* The calling thread's recorder, made if need be. NULL past a limit. */
struct recorder *threads_attach(void);

/* For a thread of the runtime's own, which may reach instrumented code through libc. */
static inline void threads_ignore_caller(void) { this_thread = &no_recorder; }

void threads_after_fork(void);

#endif
