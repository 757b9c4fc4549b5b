/* The runtime's own threads, for PROF_FLUSH and PROF_TRACE. They take no signal, record nothing,
 * and do not keep the program alive. Each has a table of descriptors to itself, where the kernel
 * allows, so the program can neither see nor close their files. */
#ifndef PROF_SUPPORT_OWN_THREADS_H
#define PROF_SUPPORT_OWN_THREADS_H

#include <stdbool.h>

struct own_thread_job {
  const char *thread_name, *option;
  void (*run)(void); /* never returns */
};

/* At the start of the process or of a forked child. False, after a warning, if it failed. */
bool own_thread_start(const struct own_thread_job *job);

/* In a forked child, where the threads are gone. */
void own_threads_after_fork(void);

#endif
