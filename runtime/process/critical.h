/* A critical section is work of the runtime's that must not be left half done, such as a report. No
 * handler of the program's runs in one and the thread cannot be cancelled, so nothing can jump out
 * or fork with a lock held. Sections may nest, and belong to one thread. Keeps errno. */
#ifndef PROF_PROCESS_CRITICAL_H
#define PROF_PROCESS_CRITICAL_H

#include "base/raw_signals.h"

void critical_enter(void);
void critical_leave(void);
bool critical_is_entered(void);

/* Call this in a section before anything that may take long. It lets in the signals that the
 * program has no handler for, so that it can still be killed. */
void critical_admit_fatal_signals(void);

/* The runtime's own handler, which does not count as the program's. */
extern HIDDEN _Atomic signal_handler critical_own_handler;

#endif
