/* What the two halves of the simulated CUPTI share. */
#ifndef ACTIVITY_H
#define ACTIVITY_H

#include <cupti.h>

#include "simulator.h"

/* Whether SIMULATED_CUPTI names this behaviour. */
bool acts_as(const char *behaviour);

void activity_start_worker(void);
void activity_finalize(void);

/* A record takes its place in a buffer when the work is queued, and gets its times when the work
 * ends. */
void activity_begin_record(struct work *work, CUstream stream);
void activity_complete_record(const struct work *work, uint64_t start, uint64_t end);

/* Not CUPTI's: it keeps a test's memory from depending on when the worker gets a core. */
void activity_let_worker_catch_up(void);

#endif
