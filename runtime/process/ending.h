/* The end of the process. Every way of ending comes here, and the first to come owns it: it makes
 * the one last report, and the process ends as it says. Later ones wait. */
#ifndef PROF_PROCESS_ENDING_H
#define PROF_PROCESS_ENDING_H

#include <signal.h>

/* From the last exit handler. */
void ending_by_exit(void);

/* For quick_exit and _exit, which flush no stream. */
void ending_by_quick_exit(void);

/* From a signal's handler, with its arguments, and with every signal blocked. */
void ending_by_signal(int number, const siginfo_t *information, void *context);

#endif
