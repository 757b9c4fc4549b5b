/* Has the ranks on one host take turns at standard error, so that their reports do not interleave.
 * Safe in signal handlers. */
#ifndef PROF_PROCESS_HOST_LOCK_H
#define PROF_PROCESS_HOST_LOCK_H

struct turn {
  int lock; /* a descriptor, or -1 */
};
#define NO_TURN ((struct turn){-1})

/* Waits some seconds at most, and then goes on out of turn. */
struct turn turn_take(void);
void turn_end(struct turn turn);

#endif
