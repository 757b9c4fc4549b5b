/* What a fatal signal would have done at once, in steps, so that a report can come between them.
 * Safe in signal handlers. */
#ifndef PROF_PROCESS_DYING_H
#define PROF_PROCESS_DYING_H

#include "base/compiler.h"

/* From now on the process dies by this signal within a fixed time, whatever happens, and every wait
 * is cut short to fit. Call it once. */
void dying_set_deadline(int number);

/* For a signal handler, which would otherwise block the signal that enforces the deadline. */
void dying_admit_deadline(void);

/* Stops the program's threads for good. The caller must have every signal blocked. The runtime's
 * own threads go on, and so does any other until it leaves its critical section. */
void dying_stop_other_threads(void);

/* Sleeps until the process ends. */
void dying_wait(void);

/* Dies by the signal. With `on_return`, that happens when the running handler returns, so that a
 * core dump shows the instruction that faulted. */
void dying_finish(int number, bool on_return);

#endif
