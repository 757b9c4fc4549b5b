/* Reports when a signal is about to kill the program. Safe on any thread. */
#ifndef PROF_PROCESS_SIGNALS_H
#define PROF_PROCESS_SIGNALS_H

/* Handles the fatal signals whose action is the default. Only the first call does anything. */
void signals_install(void);

/* Gives the calling thread a stack to report on when its own overflows, unless it has one.
 * `*stack` keeps the memory, for the next thread that takes over the recorder. */
void signals_prepare_thread(void **stack);

#endif
