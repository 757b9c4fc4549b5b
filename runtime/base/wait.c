#include "base/wait.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { YIELDS_BEFORE_SLEEP = 16, NAP_NS = 100000 };

static _Atomic uint64_t warned_at, last_deadline;

void wait_set_last_deadline(uint64_t ns_from_now) {
  warned_at = system_time_ns(CLOCK_MONOTONIC);
  last_deadline = ns_from_now ? warned_at + ns_from_now : 0;
}

bool wait_has_last_deadline(void) { return last_deadline; }

uint64_t wait_time_left(struct wait *wait) {
  uint64_t now = system_time_ns(CLOCK_MONOTONIC), most = wait->most_ns;
  if (!wait->sleeps++) wait->began_ns = now;
  if (last_deadline && most != NO_DEADLINE) {
    uint64_t from = max_u64(wait->began_ns, warned_at);
    most = min_u64(most, from - wait->began_ns + (max_u64(last_deadline, from) - from) / 3 * 2);
  }
  return most - min_u64(now - wait->began_ns, most);
}

/* With no `word` to sleep on, it sleeps briefly. */
bool wait_on(struct wait *wait, _Atomic uint32_t *word, uint32_t seen) {
  int saved_errno = errno;
  uint64_t left = wait_time_left(wait);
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

void wait_sleep(uint64_t ns) {
  _Atomic uint32_t never_woken = 0;
  for (struct wait wait = wait_at_most(ns); wait_on(&wait, &never_woken, 0);) {}
}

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
