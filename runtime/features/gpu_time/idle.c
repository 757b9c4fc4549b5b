#include "features/gpu_time/idle.h"

#include <time.h>

#include "base/wait.h"
#include "config/options.h"
#include "features/open_labels/open_labels.h"
#include "features/work/work.h"
#include "record/observer.h"
#include "record/slow_path.h"
#include "snapshot/snapshot.h"

/* A log outlasts several of CUPTI's buffers, unless there are many ranges to each launch. */
enum { LOG_SIZE = 1 << 16, SETTLED_AT_ONCE = LOG_SIZE / 64, ANY_DEVICE = 0 };

/* A stretch of a thread's time between two begins or ends. It starts where the one before ends. */
struct stretch {
  uint64_t end_ns;
  struct work_origin origin;
};

struct thread_log {
  struct stretch *_Atomic stretches; /* a ring, which only its own thread adds to */
  _Atomic uint64_t added, settled;
  /* Under the lock: how far the log has been compared, and the idle time found since the last
   * stretch that was settled. */
  uint64_t compared_until_ns, idle_ns;
};

extern HIDDEN struct observer gpu_idle_observer;
static bool (*_Atomic awaits_records)(void); /* NULL while this is off */
static _Atomic uint64_t reset_at_ns, late_ns;

static lock busy_lock;
static struct busy_time *busy;
static uint64_t reported_until_ns, any_compared_until_ns;

static uint64_t now_ns(void) { return system_time_ns(CLOCK_MONOTONIC); }

static struct thread_log *log_of(const struct recorder *thread) {
  return SLOT(gpu_idle_observer, PER_RECORDER, thread);
}

/* As with Total, an OpenMP worker's time does not count for the ranges of the thread that it works
 * for. */
static struct work_origin origin_of(struct recorder *recorder) {
  if (recorder->top == recorder->bottom) return (struct work_origin){0};
  struct work_origin origin = work_origin_of(recorder);
  if (!origin.ended->label) origin.ended = open_labels_inherited(recorder);
  return origin;
}

/* The next three need the lock. */
static void compare_until(struct thread_log *log, uint64_t end_ns) {
  struct interval rest = {log->compared_until_ns, end_ns};
  if (rest.end <= rest.start) return;
  log->idle_ns += rest.end - rest.start - busy_time_within(busy, ANY_DEVICE, rest);
  log->compared_until_ns = end_ns;
  any_compared_until_ns = max_u64(any_compared_until_ns, end_ns);
}

static void charge(struct thread_log *log, const struct work_origin *origin) {
  if (log->idle_ns) work_add(origin, WORK_IDLE, log->idle_ns);
  log->idle_ns = 0;
}

/* Returns the stretch that `end_ns` lies in, or NULL if that one has not ended yet. */
static const struct stretch *settle_until(struct thread_log *log, uint64_t end_ns) {
  const struct stretch *next = NULL;
  for (uint64_t added = LOAD_ACQUIRE(log->added); log->settled < added; log->settled++) {
    next = &log->stretches[log->settled % LOG_SIZE];
    if (next->end_ns > end_ns) break;
    compare_until(log, next->end_ns);
    charge(log, &next->origin);
    next = NULL;
  }
  compare_until(log, end_ns);
  return next;
}

/* Needs the claim. */
static bool make_room(struct thread_log *log) {
  if (!log->stretches) log->stretches = record_allocate(NULL, LOG_SIZE * sizeof(struct stretch));
  if (log->added - log->settled == LOG_SIZE && lock_take(&busy_lock, NS_PER_SECOND)) {
    if (log->added - log->settled == LOG_SIZE)
      settle_until(log, log->stretches[(log->settled + SETTLED_AT_ONCE) % LOG_SIZE].end_ns);
    lock_release(&busy_lock);
  }
  return log->stretches && log->added - log->settled < LOG_SIZE;
}

static bool end_stretch(struct recorder *thread, bool may_wait) {
  (void)may_wait;
  if (!LOAD_RELAXED(awaits_records)) return false;
  struct slow_path path = slow_path_visit(STACK_POSITION());
  struct thread_log *log = log_of(thread);
  if (path.recorder == thread && make_room(log)) {
    struct stretch *stretch = &log->stretches[log->added % LOG_SIZE];
    stretch->origin = origin_of(thread);
    stretch->end_ns = now_ns();
    STORE_RELEASE(log->added, log->added + 1);
  }
  slow_path_leave(path);
  return true;
}

void idle_add_work(struct interval work) {
  if (!LOAD_RELAXED(awaits_records)) return;
  if (!lock_take(&busy_lock, NS_PER_SECOND)) {
    late_ns += work.end - work.start;
    return;
  }
  uint64_t forgotten_until_ns = busy_time_next_forgotten(busy, ANY_DEVICE);
  if (forgotten_until_ns)
    FOR_EACH_RECORDER (thread)
      if (log_of(thread)->stretches) settle_until(log_of(thread), forgotten_until_ns);

  uint64_t new_ns = busy_time_add(&busy, ANY_DEVICE, work);
  struct interval late = {max_u64(work.start, reset_at_ns),
                          min_u64(work.end, any_compared_until_ns)};
  if (late.start < late.end) late_ns += min_u64(late.end - late.start, new_ns);
  reported_until_ns = max_u64(reported_until_ns, work.end);
  lock_release(&busy_lock);
}

/* A run that goes on leaves the time after its latest record for a later report to settle. */
static void collect(struct snapshot *snapshot) {
  bool (*awaits)(void) = LOAD_RELAXED(awaits_records);
  struct profile *profile = snapshot->profile;
  if (!awaits) return;
  if (!lock_take(&busy_lock, NS_PER_SECOND)) {
    profile->gpu.may_lag = true;
    return;
  }
  bool must_wait = profile->moment == PROFILE_WHILE_RUNNING && awaits();
  uint64_t end_ns = must_wait ? reported_until_ns : now_ns();
  for (struct recorder **thread = snapshot->recorders; *thread; thread++) {
    struct thread_log *log = log_of(*thread);
    if (!log->stretches) continue;
    const struct stretch *next = settle_until(log, end_ns);
    struct work_origin origin = next ? next->origin : origin_of(*thread);
    charge(log, &origin);
  }
  lock_release(&busy_lock);
  profile->gpu.may_lag |= must_wait;
  profile->gpu.late_ns = late_ns;
}

/* A stretch starts a moment before its range reads the clock, and so may be a little longer. */
static bool complete(struct profile *profile, struct scratch *scratch) {
  (void)scratch;
  for (struct profile_range *range = profile->ranges;
       range < profile->ranges + profile->range_count; range++)
    range->work[WORK_IDLE] = min_u64(range->work[WORK_IDLE], range->total_ns);
  return true;
}

static void reset(void) {
  reset_at_ns = now_ns();
  late_ns = 0;
}

void idle_start(bool (*awaits)(void)) {
  awaits_records = awaits;
  recorders_interrupt();
}

void idle_stop(void) { awaits_records = NULL; }

static void after_fork(void) { lock_after_fork(&busy_lock); }
static bool is_wanted(void) { return options.gpu == SWITCH_ON; }

/* There are two, since the figures must be settled before work's are collected, and a stretch must
 * end after the wait for the device. */
struct observer gpu_idle_observer = {.is_wanted = is_wanted,
                                     .slot_sizes = {[PER_RECORDER] = sizeof(struct thread_log)},
                                     .reset = reset,
                                     .after_fork = after_fork,
                                     .collect = collect,
                                     .complete = complete};
struct observer gpu_idle_log_observer = {.is_wanted = is_wanted, .before_clock = end_stretch};
