/* Gives each thread a recorder, and hands those of finished threads on to new ones, so that memory
 * follows the number of live threads. Lock-free. */
#ifndef PROF_RECORD_THREADS_H
#define PROF_RECORD_THREADS_H

#include "record/recorder.h"

/* NULL until the thread's first range. */
extern HIDDEN _Thread_local struct recorder *this_thread INITIAL_EXEC;

void threads_start(void);

/* The calling thread's recorder, made if need be. NULL past a limit. */
struct recorder *threads_attach(void);

/* The recorder for a signal handler that interrupted the claim of `interrupted`, or NULL. */
struct recorder *threads_recorder_for_handler(struct recorder *interrupted);

/* Recorders are numbered from 0 in order of creation. An index may give NULL. */
uint32_t threads_recorder_count(void);
struct recorder *threads_recorder_at(uint32_t index);
struct recorder *threads_recorder_of_token(uint64_t token);

/* Whether a thread other than the caller has ever recorded. */
bool threads_have_company(void);

/* For a thread of the runtime's own, which may reach instrumented code through libc. */
void threads_ignore_caller(void);

/* In a forked child. */
void threads_keep_only_caller(void);

#endif
