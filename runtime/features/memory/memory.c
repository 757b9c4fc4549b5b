/* An allocation raises a high-water mark for every recorder. At the thread's next begin or end, the
 * mark goes on its stack of peaks, where it counts for all the ranges that are open. */
#include "features/memory/memory.h"

#include "features/memory/peak_stack.h"
#include "features/memory/water_marks.h"
#include "features/trace/trace.h"
#include "features/work/work.h"
#include "record/observer.h"
#include "snapshot/snapshot.h"

/* A range's slot. Ranges that were open before tracking began have zeros, which is right. */
struct range_levels {
  int64_t start[MEMORY_KIND_COUNT];
  int64_t peak[MEMORY_KIND_COUNT]; /* until it last joined or left the stack */
  uint64_t height;
};

extern HIDDEN struct observer memory_observer;
static _Atomic int64_t levels[MEMORY_KIND_COUNT];
static atomic_bool is_tracked[MEMORY_KIND_COUNT];

static int64_t higher(int64_t a, int64_t b) { return a > b ? a : b; }
static struct range_levels *levels_of(const struct open_range *range) {
  return SLOT(memory_observer, PER_RANGE, range);
}
static struct peak_stack *peak_stacks_of(const struct recorder *recorder) {
  return SLOT(memory_observer, PER_RECORDER, recorder);
}

void memory_track(enum memory_kind kind) {
  if (LOAD_ACQUIRE(is_tracked[kind])) return;
  observer_watch_ranges(&memory_observer);
  STORE_RELEASE(is_tracked[kind], true);
}

static void move_level(enum memory_kind kind, int64_t bytes) {
  memory_track(kind);
  uint64_t level = (uint64_t)atomic_fetch_add(&levels[kind], bytes) + (uint64_t)bytes;
  trace_memory(kind, (int64_t)level);
  if (bytes > 0) water_marks_raise(kind, (int64_t)level);
}

void memory_add_heap_block(uint64_t bytes) {
  move_level(MEMORY_HOST, (int64_t)bytes);
  struct work_origin origin = work_origin_here();
  work_add(&origin, WORK_HOST_ALLOCATED, bytes);
  work_add(&origin, WORK_HOST_ALLOCATIONS, 1);
}

void memory_change_level(enum memory_kind kind, int64_t bytes) {
  move_level(kind, bytes);
  if (bytes <= 0) return;
  struct work_origin origin = work_origin_here();
  work_add(&origin, kind == MEMORY_DEVICE ? WORK_ALLOCATED : WORK_HOST_ALLOCATED, (uint64_t)bytes);
}

/* `range` has been the innermost since the mark was last taken. */
static struct peak_stack *take_mark(struct recorder *recorder, enum memory_kind kind,
                                    const struct open_range *range) {
  struct peak_stack *stack = &peak_stacks_of(recorder)[kind];
  int64_t mark = water_marks_take(kind, recorder->index);
  if (mark != NO_WATER_MARK)
    peak_stack_add(stack, (struct peak){levels_of(range)->height, mark}, &recorder->arena);
  return stack;
}

static void joined(struct recorder *recorder, struct open_range *range, bool is_new) {
  struct range_levels *own = levels_of(range);
  own->height = levels_of(range->below)->height + 1;
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
    if (is_tracked[kind]) peak_stack_cut(take_mark(recorder, kind, range->below), own->height - 1);
    int64_t level = atomic_load(&levels[kind]);
    if (is_new) own->start[kind] = level;
    own->peak[kind] = is_new ? level : higher(own->peak[kind], level);
  }
}

static void leaving(struct recorder *recorder, struct open_range *range, uint64_t now) {
  (void)now;
  struct range_levels *own = levels_of(range);
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    if (is_tracked[kind])
      own->peak[kind] =
          higher(own->peak[kind],
                 peak_stack_highest(take_mark(recorder, kind, recorder->top), own->height));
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
  struct series **peaks; /* of each label */
  const struct recorder *recorder;
  int64_t marks[MEMORY_KIND_COUNT]; /* that it has not taken yet */
};

static void collect_open_range(const struct open_range *range, uint64_t end, bool is_suspended,
                               void *context) {
  struct collector *collector = context;
  struct range_levels call = *levels_of(range);
  for (int kind = 0; !is_suspended && kind < MEMORY_KIND_COUNT; kind++)
    call.peak[kind] =
        higher(higher(call.peak[kind], collector->marks[kind]),
               peak_stack_highest(&peak_stacks_of(collector->recorder)[kind], call.height));
  add_call(&collector->peaks[snapshot_index(collector->snapshot, range->stats->label)], &call, end,
           &collector->snapshot->arena);
}

static void collect_recorder(struct collector *collector, const struct recorder *recorder) {
  struct snapshot *snapshot = collector->snapshot;
  collector->recorder = recorder;
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    collector->marks[kind] = water_marks_peek(kind, recorder->index);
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
    .slot_sizes = {[PER_RECORDER] = MEMORY_KIND_COUNT * sizeof(struct peak_stack),
                   [PER_RANGE] = sizeof(struct range_levels),
                   [PER_STATS] = sizeof(struct series *)},
    .collect = collect,
    .cleared = cleared,
    .joined = joined,
    .leaving = leaving,
    .closed = closed,
};
