/* An allocation raises a mark on every recorder. The innermost range takes the mark at the next
 * begin or end, and each range passes its peak down when it leaves. */
#include "features/memory/memory.h"

#include "features/trace/trace.h"
#include "features/work/work.h"
#include "record/control.h"
#include "record/threads.h"

static _Atomic int64_t levels[MEMORY_KIND_COUNT];
static atomic_bool is_tracked[MEMORY_KIND_COUNT];

static int64_t higher(int64_t a, int64_t b) { return a > b ? a : b; }

/* The ranges that are open already began at level 0, which their untouched fields say. */
void peaks_track(enum memory_kind kind) {
  if (peaks_are_tracked(kind)) return;
  control_set_mode(MODE_PEAKS, true);
  STORE_RELEASE(is_tracked[kind], true);
}

bool peaks_are_tracked(enum memory_kind kind) { return LOAD_ACQUIRE(is_tracked[kind]); }

void peaks_change_level(enum memory_kind kind, int64_t bytes) {
  peaks_track(kind);
  int64_t level = (int64_t)((uint64_t)atomic_fetch_add(&levels[kind], bytes) + (uint64_t)bytes);
  trace_memory(kind, level);
  if (bytes <= 0) return;
  for (uint32_t index = 0; index < threads_recorder_count(); index++) {
    struct recorder *recorder = threads_recorder_at(index);
    int64_t mark = recorder ? LOAD_RELAXED(recorder->high_water[kind]) : level;
    while (mark < level &&
           !atomic_compare_exchange_weak(&recorder->high_water[kind], &mark, level)) {}
  }
  struct work_origin origin = work_origin_here();
  work_add(&origin, kind == MEMORY_DEVICE ? WORK_ALLOCATED : WORK_HOST_ALLOCATED, (uint64_t)bytes);
}

static void take_mark(struct recorder *recorder, struct open_range *range) {
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    if (LOAD_RELAXED(recorder->high_water[kind]) != INT64_MIN)
      range->peak[kind] =
          higher(range->peak[kind], atomic_exchange(&recorder->high_water[kind], INT64_MIN));
}

static void pass_down(const struct open_range *range) {
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    range->below->peak[kind] = higher(range->below->peak[kind], range->peak[kind]);
}

void peaks_begin(struct recorder *recorder, struct open_range *range, bool is_new) {
  take_mark(recorder, range->below);
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
    int64_t level = atomic_load(&levels[kind]);
    if (is_new) range->start_level[kind] = level;
    range->peak[kind] = is_new ? level : higher(range->peak[kind], level);
  }
}

void peaks_settle(struct recorder *recorder, struct open_range *range) {
  take_mark(recorder, recorder->top);
  for (struct open_range *above = recorder->top; above != range->below; above = above->below)
    pass_down(above);
}

void peaks_settle_all(struct recorder *recorder) {
  if (recorder->top != &recorder->bottom) peaks_settle(recorder, recorder->bottom.above);
}

void peaks_add_to(const struct open_range *range, struct tally *tally, uint64_t end) {
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    if (peaks_are_tracked(kind) && tally_peaks(tally))
      series_add(&tally->peaks[kind],
                 (uint64_t)range->peak[kind] - (uint64_t)range->start_level[kind], end,
                 tally->arena);
}
