/* Has the ranks on one host take turns at standard error, so that their reports do not interleave.
 * Safe in signal handlers. */
#ifndef PROF_PROCESS_HOST_LOCK_H
#define PROF_PROCESS_HOST_LOCK_H

struct host_lock {
  int descriptor; /* or -1 */
};
#define NO_HOST_LOCK ((struct host_lock){-1})

/* Waits some seconds at most, and then goes on without the lock. */
struct host_lock host_lock_take(void);
void host_lock_release(struct host_lock held);

#endif
