#include "features/sampling/timers.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/standard_error.h"
#include "features/sampling/sample.h"
#include "features/sampling/signal.h"
#include "record/control.h"
#include "support/own_threads.h"

enum {
  BUCKETS = 1024,
  FEWEST_BETWEEN_SWEEPS = 16,
  SEARCH_PERIOD_NS = 10 * NS_PER_MS,
  SEARCH_COST_FACTOR =
      100, /* so searching takes 1% of a core at most, however many threads there are */
  YOUNG_THREAD_NS = 2 * SEARCH_PERIOD_NS,
  NO_TIMER = -1
};

struct thread_timer {
  struct thread_timer *next;
  pid_t thread_id;
  _Atomic int id;
  uint64_t last_seen; /* the number of the last search that found its thread */
  uint64_t sampled_until_ns;
  struct sample sample;
};

static uint64_t period_ns;
static size_t least_signal_stack;
static atomic_bool is_following, met_small_stack;
static _Atomic uint32_t wakeups;
static _Atomic uint64_t own_ns;

static lock table_lock;
static struct thread_timer *table[BUCKETS] LARGE_DATA, *spare_timers;
static uint64_t searches;
static size_t timer_count;

static void stop_timer(struct thread_timer *timer) {
  int id = atomic_exchange(&timer->id, NO_TIMER);
  if (id != NO_TIMER) syscall(SYS_timer_delete, id);
}

/* The kernel looks at these timers only on its tick, so a sample stands for all the time since the
 * last. */
static void on_timer(void *value, const ucontext_t *context) {
  struct thread_timer *timer = value;
  if (context->uc_stack.ss_size && context->uc_stack.ss_size < least_signal_stack) {
    met_small_stack = true;
    stop_timer(timer);
    return;
  }
  uint64_t now = system_thread_cpu_ns(0), cpu_ns = now - timer->sampled_until_ns;
  timer->sampled_until_ns = now;
  if (control_is_recording() && this_thread != &no_recorder)
    sample_take(&timer->sample, context, cpu_ns);
}

static int start_timer(struct thread_timer *timer) {
  /* A new thread's first sample may stand for its whole life, but not an old one's. */
  uint64_t age_ns = system_thread_cpu_ns(timer->thread_id);
  timer->sampled_until_ns = is_following && age_ns < YOUNG_THREAD_NS ? 0 : age_ns;
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                           .sigev_signo = SAMPLING_SIGNAL,
                           .sigev_value.sival_ptr = timer,
                           ._sigev_un._tid = timer->thread_id};
  struct timespec period = {(time_t)(period_ns / NS_PER_SECOND), (long)(period_ns % NS_PER_SECOND)};
  int id;
  if (syscall(SYS_timer_create, system_thread_clock(timer->thread_id), &event, &id) != 0)
    return errno;
  timer->id = id;
  return syscall(SYS_timer_settime, id, 0, &(struct itimerspec){period, period}, NULL) == 0 ? 0
                                                                                            : errno;
}

/* Finds the thread's timer, or makes and starts one. Needs the lock. NULL if memory ran out. */
static struct thread_timer *timer_for(pid_t thread_id) {
  static atomic_bool warned;
  struct thread_timer **bucket = &table[thread_id % BUCKETS], *timer = *bucket;
  while (timer && timer->thread_id != thread_id) timer = timer->next;
  if (timer) return timer;
  if (!(timer = spare_timers ? spare_timers : memory_permanent(sizeof *timer))) return NULL;
  spare_timers = timer->next;
  timer->next = *bucket;
  timer->thread_id = thread_id;
  timer->last_seen = searches;
  timer->id = NO_TIMER;
  timer_count++;
  int error = start_timer(*bucket = timer);
  if (error &&
      (thread_id == system_thread_id() ||
       (system_thread_exists(thread_id) && error != EINVAL && error != ESRCH)) &&
      first_time(&warned))
    warn("some threads are not sampled, since they got no timer: %s; raise ulimit -i",
         system_error_text(error));
  return timer;
}

/* Needs the lock. A forked child has inherited no timer, so there it only forgets them. */
static void drop_unseen_timers(bool are_inherited) {
  for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
    for (struct thread_timer **link = &table[bucket], *timer; (timer = *link);) {
      /* A listing of /proc may skip a thread while others exit. */
      if (!are_inherited &&
          (timer->last_seen == searches || system_thread_exists(timer->thread_id))) {
        link = &timer->next;
        continue;
      }
      if (!are_inherited) stop_timer(timer);
      *link = timer->next;
      timer->next = spare_timers;
      spare_timers = timer;
      timer_count--;
    }
  }
}

static void mark_as_seen(pid_t thread_id, void *unused) {
  (void)unused;
  struct thread_timer *timer = timer_for(thread_id);
  if (timer) timer->last_seen = searches;
}

static void search_threads(int folder) {
  lock_take(&table_lock, NO_DEADLINE);
  searches++;
  system_visit_threads(folder, mark_as_seen, NULL);
  drop_unseen_timers(false);
  lock_release(&table_lock);
}

static void search_for_ever(void) {
  int folder =
      (int)syscall(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  for (_Atomic uint32_t never_woken = 0;;) {
    uint32_t seen = wakeups;
    uint64_t before = system_thread_cpu_ns(0);
    search_threads(folder);
    own_ns = system_thread_cpu_ns(0);
    wait_on(&(struct wait){.most_ns = SEARCH_COST_FACTOR * (own_ns - before)}, &never_woken, 0);
    wait_on(&(struct wait){.most_ns = SEARCH_PERIOD_NS}, &wakeups, seen);
  }
}

void timers_take_signal_back(void) { signal_install(on_timer); }

/* For a thread of the program's, whose signal handlers might jump out and leave the lock held. */
static bool lock_table(sigset_t *signals) {
  system_block_signals(signals);
  bool is_taken = lock_take(&table_lock, NS_PER_SECOND);
  if (!is_taken) system_restore_signals(signals);
  return is_taken;
}

static void unlock_table(const sigset_t *signals) {
  lock_release(&table_lock);
  system_restore_signals(signals);
}

/* Finished threads' timers are dropped whenever the table has doubled, so each costs little. */
void timers_add_caller(void) {
  static size_t count_for_sweep;
  sigset_t signals;
  if (!lock_table(&signals)) return;
  if (timer_count >= count_for_sweep) {
    searches++;
    drop_unseen_timers(false);
    count_for_sweep = 2 * timer_count + FEWEST_BETWEEN_SWEEPS;
  }
  size_t count_before = timer_count;
  struct thread_timer *timer = timer_for(system_thread_id());
  if (timer && timer_count == count_before) { /* it may be that of a finished thread with this id */
    stop_timer(timer);
    start_timer(timer);
  }
  if (timer) timer->sampled_until_ns = 0;
  unlock_table(&signals);
}

void timers_follow_threads(void) {
  static const struct own_thread_job job = {"prof-sample", "Sampling of other threads",
                                            search_for_ever};
  if (first_time(&is_following)) {
    own_thread_start(&job);
    timers_take_signal_back();
  }
  wakeups++;
  wait_wake(&wakeups);
}

bool timers_start(uint64_t period, size_t least_stack) {
  period_ns = period;
  least_signal_stack = least_stack;
  is_following = false;
  own_ns = table_lock = 0;
  drop_unseen_timers(true);
  struct thread_timer *timer = signal_install(on_timer) ? timer_for(system_thread_id()) : NULL;
  if (!timer) warn("sampling has no effect, since the kernel refused its signal or its memory");
  return timer && timer->id != NO_TIMER;
}

void timers_check_signal_stack(size_t size) {
  sigset_t signals;
  if (size >= least_signal_stack || !lock_table(&signals)) return;
  struct thread_timer *timer = timer_for(system_thread_id());
  if (timer) stop_timer(timer);
  unlock_table(&signals);
  met_small_stack = true;
}

void timers_stop(void) {
  lock_take(&table_lock, NO_DEADLINE); /* and keeps it, so that no timer is made again */
  for (size_t bucket = 0; bucket < BUCKETS; bucket++)
    for (struct thread_timer *timer = table[bucket]; timer; timer = timer->next) stop_timer(timer);
}

uint64_t timers_own_ns(void) { return own_ns; }

void timers_explain_gaps(void) {
  static atomic_bool warned_of_stack, warned_of_signal;
  if (met_small_stack && first_time(&warned_of_stack))
    warn("a thread was not sampled, since its signal stack is too small for that; give sigaltstack "
         "%lu bytes or more",
         least_signal_stack);
  /* A dying process uses the signal to stop its threads. */
  if (!signal_is_installed() && !wait_has_last_deadline() && first_time(&warned_of_signal))
    warn("sampling stopped early, since signal %d was taken over, as libc does when it makes the "
         "first thread itself; link the runtime, and use PROF_SAMPLE=1 alone",
         SAMPLING_SIGNAL);
}
