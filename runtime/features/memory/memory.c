/* An allocation raises a high-water mark on every recorder. At the thread's next begin or end, the
 * mark goes into the innermost range's peak. When a range leaves the stack, its peak goes into that
 * of the range below. */
#include "features/memory/memory.h"

#include "features/trace/trace.h"
#include "features/work/work.h"
#include "record/observer.h"
#include "snapshot/snapshot.h"

/* A range's slot. Ranges that were open before tracking began have zeros, which is right. */
struct range_levels {
  int64_t start[MEMORY_KIND_COUNT], peak[MEMORY_KIND_COUNT];
};

/* A recorder's slot has a high-water mark for each kind of memory. A level is signed, and is stored
 * with its top bit flipped, so that 0 lies below every level and means no mark. */
typedef _Atomic uint64_t water_mark;
static uint64_t flipped(uint64_t level) { return level ^ UINT64_C(1) << 63; }

extern HIDDEN struct observer memory_observer;
static _Atomic int64_t levels[MEMORY_KIND_COUNT];
static atomic_bool is_tracked[MEMORY_KIND_COUNT];

static int64_t higher(int64_t a, int64_t b) { return a > b ? a : b; }
static struct range_levels *levels_of(const struct open_range *range) {
  return SLOT(memory_observer, PER_RANGE, range);
}
static water_mark *marks_of(const struct recorder *recorder) {
  return SLOT(memory_observer, PER_RECORDER, recorder);
}

void memory_track(enum memory_kind kind) {
  if (LOAD_ACQUIRE(is_tracked[kind])) return;
  observer_watch_ranges(&memory_observer);
  STORE_RELEASE(is_tracked[kind], true);
}

void memory_change_level(enum memory_kind kind, int64_t bytes) {
  memory_track(kind);
  uint64_t level = (uint64_t)atomic_fetch_add(&levels[kind], bytes) + (uint64_t)bytes;
  trace_memory(kind, (int64_t)level);
  if (bytes <= 0) return;
  FOR_EACH_RECORDER (recorder) {
    uint64_t mark = LOAD_RELAXED(marks_of(recorder)[kind]);
    while (mark < flipped(level) &&
           !atomic_compare_exchange_weak(&marks_of(recorder)[kind], &mark, flipped(level))) {}
  }
  struct work_origin origin = work_origin_here();
  work_add(&origin, kind == MEMORY_DEVICE ? WORK_ALLOCATED : WORK_HOST_ALLOCATED, (uint64_t)bytes);
}

static void take_marks(struct recorder *recorder, struct open_range *range) {
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    if (LOAD_RELAXED(marks_of(recorder)[kind]))
      levels_of(range)->peak[kind] =
          higher(levels_of(range)->peak[kind],
                 (int64_t)flipped(atomic_exchange(&marks_of(recorder)[kind], 0)));
}

static void joined(struct recorder *recorder, struct open_range *range, bool is_new) {
  take_marks(recorder, range->below);
  struct range_levels *own = levels_of(range);
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
    int64_t level = atomic_load(&levels[kind]);
    if (is_new) own->start[kind] = level;
    own->peak[kind] = is_new ? level : higher(own->peak[kind], level);
  }
}

static void leaving(struct recorder *recorder, struct open_range *range, uint64_t now) {
  (void)now;
  take_marks(recorder, recorder->top);
  for (struct open_range *above = recorder->top; above != range->below; above = above->below)
    for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
      levels_of(above->below)->peak[kind] =
          higher(levels_of(above->below)->peak[kind], levels_of(above)->peak[kind]);
}

/* A label has a series of peaks for each kind, made on first use. NULL if memory ran out. */
static struct series *peaks_in(struct series **slot, struct arena *arena) {
  if (*slot) return *slot;
  struct series *peaks = record_allocate(arena, MEMORY_KIND_COUNT * sizeof *peaks);
  for (int kind = 0; peaks && kind < MEMORY_KIND_COUNT; kind++) series_start(&peaks[kind]);
  SIGNAL_FENCE();
  return *slot = peaks;
}

static struct series **peaks_of(const struct label_stats *stats) {
  return (struct series **)SLOT(memory_observer, PER_STATS, stats);
}

static void add_call(struct series **slot, const struct range_levels *call, uint64_t end,
                     struct arena *arena) {
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    if (is_tracked[kind] && peaks_in(slot, arena))
      series_add(&(*slot)[kind], (uint64_t)call->peak[kind] - (uint64_t)call->start[kind], 1, end,
                 arena);
}

static void closed(struct recorder *recorder, struct open_range *range, uint64_t end,
                   bool was_suspended) {
  (void)was_suspended;
  add_call(peaks_of(range->stats), levels_of(range), end, &recorder->arena);
}

static void cleared(struct recorder *recorder) {
  for (struct label_stats *stats = recorder->tree.other_stats; stats; stats = stats->next)
    for (int kind = 0; *peaks_of(stats) && kind < MEMORY_KIND_COUNT; kind++)
      series_clear(&(*peaks_of(stats))[kind]);
}

struct collector {
  struct snapshot *snapshot;
  struct series **peaks;                 /* of each label */
  int64_t peak_above[MEMORY_KIND_COUNT]; /* what the open ranges seen so far would pass down */
};

static void collect_open_range(const struct open_range *range, uint64_t end, bool is_suspended,
                               void *context) {
  struct collector *collector = context;
  struct range_levels call = *levels_of(range);
  for (int kind = 0; !is_suspended && kind < MEMORY_KIND_COUNT; kind++)
    call.peak[kind] = collector->peak_above[kind] =
        higher(call.peak[kind], collector->peak_above[kind]);
  add_call(&collector->peaks[snapshot_index(collector->snapshot, range->stats->label)], &call, end,
           &collector->snapshot->arena);
}

static void collect_recorder(struct collector *collector, const struct recorder *recorder) {
  struct snapshot *snapshot = collector->snapshot;
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    collector->peak_above[kind] = (int64_t)flipped(marks_of(recorder)[kind]);
  recorder_visit_ranges(recorder, snapshot->now, collect_open_range, collector);
  for (const struct label_stats *stats = recorder->tree.other_stats; stats; stats = stats->next) {
    struct series *into =
        *peaks_of(stats)
            ? peaks_in(&collector->peaks[snapshot_index(snapshot, stats->label)], &snapshot->arena)
            : NULL;
    for (int kind = 0; into && kind < MEMORY_KIND_COUNT; kind++)
      series_merge(&into[kind], &(*peaks_of(stats))[kind], &snapshot->arena);
  }
}

static void collect(struct snapshot *snapshot) {
  struct profile *profile = snapshot->profile;
  profile->measures[FIGURE_ALLOCATED] = profile->tracks_memory[MEMORY_DEVICE] =
      is_tracked[MEMORY_DEVICE];
  profile->measures[FIGURE_HOST_ALLOCATED] = profile->tracks_memory[MEMORY_HOST] =
      is_tracked[MEMORY_HOST];
  if (!profile_tracks_any_memory(profile)) return;
  struct collector collector = {snapshot, .peaks = (struct series **)snapshot_allocate(
                                              snapshot, snapshot->label_count, sizeof(void *))};
  if (!collector.peaks) return;
  for (struct recorder **recorder = snapshot->recorders; *recorder; recorder++)
    collect_recorder(&collector, *recorder);

  /* Spans have no peaks, so this visits only the labels in the call tree. A call that ended before
   * tracking began counts as a peak of 0. */
  for (const struct profile_node *node = profile->nodes;
       node < profile->nodes + profile->node_count; node++) {
    struct series *peaks = peaks_in(&collector.peaks[node->range], &snapshot->arena);
    for (int kind = 0; peaks && kind < MEMORY_KIND_COUNT; kind++) {
      struct distribution *result = &profile->ranges[node->range].peak[kind];
      if (!profile->tracks_memory[kind] || result->count || !(node->count || node->self_ns))
        continue;
      uint64_t calls = snapshot->sums[node->range].totals.count,
               measured = series_count(&peaks[kind]);
      if (measured < calls) series_add(&peaks[kind], 0, calls - measured, 0, &snapshot->arena);
      snapshot->is_out_of_memory |= !series_describe(&peaks[kind], (struct clock_rate){1, 1},
                                                     snapshot->rate, result, snapshot->scratch);
    }
  }
}

struct observer memory_observer = {
    .slot_sizes = {[PER_RECORDER] = MEMORY_KIND_COUNT * sizeof(water_mark),
                   [PER_RANGE] = sizeof(struct range_levels),
                   [PER_STATS] = sizeof(struct series *)},
    .collect = collect,
    .cleared = cleared,
    .joined = joined,
    .leaving = leaving,
    .closed = closed,
};
