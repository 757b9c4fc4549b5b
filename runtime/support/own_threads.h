/* The runtime's own threads, for options such as PROF_FLUSH. They take no signal, record nothing,
 * and do not keep the program alive. Each has a table of descriptors to itself, where the kernel
 * allows, so the program can neither see nor close their files. */
#ifndef PROF_SUPPORT_OWN_THREADS_H
#define PROF_SUPPORT_OWN_THREADS_H

#include <stdbool.h>
#include <stdint.h>

struct own_thread_job {
  const char *thread_name, *option;
  void (*run)(void); /* never returns */
};

/* At the start of the process or of a forked child. False, after a warning, if it failed. */
bool own_thread_start(const struct own_thread_job *job);

/* Calls a function that starts another library. The threads that it makes meanwhile take no signal
 * either, and do not keep the program alive. Not in a fork handler. */
void own_threads_adopt(void (*start_library)(void));

/* True also of one that has not run any of our code yet. Safe in signal handlers. */
bool own_threads_include_caller(void);

/* Whether the kernel has given the thread its own descriptors. Call it from a job. */
bool own_thread_has_own_descriptors(void);

/* In a fork handler, with its stack position. Making a thread calls the allocator, which is not
 * safe there. So jobs are put off until the child's first range, or until
 * own_threads_start_deferred. */
void own_threads_after_fork(uintptr_t stack_position);
void own_threads_start_deferred(void);

/* False while jobs are put off, and if one of those has failed to start. */
bool own_threads_are_running(void);

#endif
