#include "base/wait.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { YIELDS_BEFORE_SLEEP = 16, NAP_NS = 100000 };

/* With no `word` to sleep on, it sleeps briefly. */
bool wait_on(struct wait *wait, _Atomic uint32_t *word, uint32_t seen) {
  int saved_errno = errno;
  uint64_t now = system_time_ns(CLOCK_MONOTONIC);
  if (!wait->sleeps++) wait->began_ns = now;
  uint64_t left = wait->most_ns - min_u64(now - wait->began_ns, wait->most_ns);
  struct timespec most = {(time_t)(left / NS_PER_SECOND), (long)(left % NS_PER_SECOND)};
  if (left && word)
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen, &most);
  else if (left && wait->sleeps <= YIELDS_BEFORE_SLEEP)
    syscall(SYS_sched_yield);
  else if (left)
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = NAP_NS}, NULL);
  errno = saved_errno;
  return left;
}

bool wait_nap(struct wait *wait) { return wait_on(wait, NULL, 0); }
void wait_wake(_Atomic uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX); }

bool lock_take(lock *holder, uint64_t most_ns) {
  for (struct wait wait = wait_at_most(most_ns);;) {
    uintptr_t other = 0;
    if (atomic_compare_exchange_strong(holder, &other, pthread_self())) return true;
    if (other == pthread_self() || !wait_nap(&wait)) return false;
  }
}

void lock_release(lock *holder) {
  atomic_compare_exchange_strong(holder, &(uintptr_t){pthread_self()}, 0);
}

void lock_after_fork(lock *holder) {
  if (*holder != pthread_self()) *holder = 0;
}
