/* The stretch of the run that the next report covers: all of it, or one of the schedule's cycles.
 * Whoever changes it, or publishes it to the output files, holds its lock. */
#ifndef PROF_PROCESS_CYCLE_H
#define PROF_PROCESS_CYCLE_H

#include "config/file_names.h"
#include "profile/profile.h"

struct cycle {
  atomic_bool is_kept; /* false while what is recorded belongs in no report */
  atomic_bool is_last; /* the final report has been made, so no flush or cycle may follow */
  _Atomic uint64_t first_step, end_step;
  _Atomic uint64_t earlier_steps; /* with accumulate=1, those kept before the latest cycle */
  _Atomic uint64_t step;          /* of the program: the number made so far */
};
extern HIDDEN struct cycle cycle;

/* Waits five seconds at most. False if that ran out, or if this thread holds the lock already. A
 * thread of the program's must be in a critical section (critical.h). */
bool cycle_lock(void);
void cycle_unlock(void);

void cycle_after_fork(void);

/* Whether each cycle has a report of its own. */
bool cycle_is_one_of_many(void);

struct file_name cycle_file_name(struct word pattern);
struct profile_steps cycle_steps(void);

#endif
