/* PROF_FLUSH: rewrites the output files now and then, from a thread of its own. */
#ifndef PROF_PROCESS_FLUSH_H
#define PROF_PROCESS_FLUSH_H

/* At the start of the process, and of a forked child. */
void flush_start(void);

#endif
