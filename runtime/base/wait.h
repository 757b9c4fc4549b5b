/* The one way in which the runtime waits for another thread or process: with a deadline.
 *
 *   for (struct wait wait = wait_at_most(NS_PER_SECOND); !is_ready() && wait_nap(&wait);) {}
 *
 * Safe on any thread and in signal handlers. Keeps errno. */
#ifndef PROF_BASE_WAIT_H
#define PROF_BASE_WAIT_H

#include "base/system.h"

struct wait {
  uint64_t most_ns;
  uint64_t began_ns; /* set by the first sleep, so that a wait that never sleeps reads no clock */
  unsigned sleeps;
};

/* The first is for what cannot fail to come. The second ends only before the last deadline. */
#define NO_DEADLINE UINT64_MAX
#define WHILE_PROCESS_LIVES (UINT64_MAX - 1)
static inline struct wait wait_at_most(uint64_t ns) { return (struct wait){.most_ns = ns}; }

/* Both return false, without sleeping, once the deadline has passed. The first sleeps briefly. The
 * second sleeps while `*word` equals `seen`, until wait_wake; it may return early. */
bool wait_nap(struct wait *wait);
bool wait_on(struct wait *wait, _Atomic uint32_t *word, uint32_t seen);
void wait_wake(_Atomic uint32_t *word);

void wait_sleep(uint64_t ns);

/* For a caller that sleeps in some other way. */
uint64_t wait_time_left(struct wait *wait);

/* The process will be dead in that time. From now on a wait takes two thirds of what is left at
 * most, so that what follows it gets its turn, however many of them stall. 0 undoes this. */
void wait_set_last_deadline(uint64_t ns_from_now);
bool wait_has_last_deadline(void);

/* A lock is the pthread_t of its holder, or 0. Taking it fails at the deadline, and at once on the
 * thread that holds it. Releasing does nothing on any other thread. */
typedef _Atomic uintptr_t lock;
bool lock_take(lock *holder, uint64_t most_ns);
void lock_release(lock *holder);

/* In a forked child: frees the lock, unless the one thread that is left holds it. */
void lock_after_fork(lock *holder);

#endif
