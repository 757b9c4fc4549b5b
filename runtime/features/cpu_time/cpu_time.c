/* PROF_CPU=1: the processor time that each range's thread spent in it. */
#include "config/options.h"
#include "record/observer.h"
#include "snapshot/snapshot.h"

extern HIDDEN struct observer cpu_time_observer;

/* A range's slot has its thread's clock at joining the stack, and a label's has its total. */
static uint64_t *joined_at(const struct open_range *range) {
  return SLOT(cpu_time_observer, PER_RANGE, range);
}
static uint64_t *total_of(const struct label_stats *stats) {
  return SLOT(cpu_time_observer, PER_STATS, stats);
}

static uint64_t clock_of(const struct recorder *recorder) {
  return system_thread_cpu_ns(
      recorder->thread == this_thread ? 0 : LOAD_RELAXED(recorder->thread->thread_id));
}

/* The clock of a thread that has gone reads 0. */
static uint64_t time_since_joining(const struct open_range *range, uint64_t now) {
  return max_u64(now, *joined_at(range)) - *joined_at(range);
}

static void joined(struct recorder *recorder, struct open_range *range, bool is_new) {
  (void)is_new;
  *joined_at(range) = clock_of(recorder);
}

/* Under recursion only the outermost call adds, and one that outlives it goes on from here. */
static void leaving(struct recorder *recorder, struct open_range *range, uint64_t tick) {
  (void)tick;
  if (range->outer) return;
  uint64_t now = clock_of(recorder);
  *total_of(range->stats) += time_since_joining(range, now);
  for (struct open_range *inner = range->stats->innermost; inner != range; inner = inner->outer)
    *joined_at(inner) = now;
}

static void cleared(struct recorder *recorder) {
  for (struct label_stats *stats = recorder->tree.other_stats; stats; stats = stats->next)
    *total_of(stats) = 0;
}

struct collector {
  struct snapshot *snapshot;
  uint64_t now;
};

static void collect_open_range(const struct open_range *range, uint64_t end, bool is_suspended,
                               void *context) {
  (void)end;
  const struct collector *collector = context;
  if (!is_suspended && !range->outer)
    snapshot_range(collector->snapshot, range->stats->label)->cpu_ns +=
        time_since_joining(range, collector->now);
}

static void collect(struct snapshot *snapshot) {
  snapshot->profile->measures[FIGURE_CPU] = true;
  for (struct recorder **each = snapshot->recorders; *each; each++) {
    for (const struct label_stats *stats = (*each)->tree.other_stats; stats; stats = stats->next)
      snapshot_range(snapshot, stats->label)->cpu_ns += *total_of(stats);
    recorder_visit_ranges(*each, snapshot->now, collect_open_range,
                          &(struct collector){snapshot, clock_of(*each)});
  }
}

static bool is_wanted(void) { return options.cpu == SWITCH_ON; }
static void start(void) { observer_watch_ranges(&cpu_time_observer); }

struct observer cpu_time_observer = {
    .is_wanted = is_wanted,
    .slot_sizes = {[PER_RANGE] = sizeof(uint64_t), [PER_STATS] = sizeof(uint64_t)},
    .start = start,
    .collect = collect,
    .cleared = cleared,
    .joined = joined,
    .leaving = leaving,
};
