#include "record/stats.h"

#include "record/limits.h"

void tally_start(struct tally *tally, struct arena *arena) {
  *tally = (struct tally){.arena = arena};
  series_start(&tally->time);
}

void tally_clear(struct tally *tally) {
  series_clear(&tally->time);
  for (int kind = 0; tally->peaks && kind < MEMORY_KIND_COUNT; kind++)
    series_clear(&tally->peaks[kind]);
  *tally = (struct tally){.time = tally->time, .peaks = tally->peaks, .arena = tally->arena};
}

struct series *tally_peaks(struct tally *tally) {
  if (tally->peaks) return tally->peaks;
  struct series *peaks = arena_allocate(tally->arena, MEMORY_KIND_COUNT * sizeof *peaks);
  if (!peaks) limit_reached(LIMIT_MEMORY);
  for (int kind = 0; peaks && kind < MEMORY_KIND_COUNT; kind++) series_start(&peaks[kind]);
  SIGNAL_FENCE();
  return tally->peaks = peaks;
}

void tally_count(struct tally *tally) {
  static _Atomic uint64_t first_entries;
  if (!tally->first_entry) tally->first_entry = atomic_fetch_add(&first_entries, 1) + 1;
  tally->count++;
}

void tally_merge(struct tally *into, const struct tally *from) {
  into->count += from->count;
  into->total += from->total;
  series_merge(&into->time, &from->time, into->arena);
  into->recursive_count += from->recursive_count;
  into->abandoned_count += from->abandoned_count;
  into->open_count += from->open_count;
  into->untimed_count += from->untimed_count;
  for (int kind = 0; from->peaks && kind < MEMORY_KIND_COUNT && tally_peaks(into); kind++)
    series_merge(&into->peaks[kind], &from->peaks[kind], into->arena);
  /* Less one, "none yet" is the greatest. */
  into->first_entry = min_u64(into->first_entry - 1, from->first_entry - 1) + 1;
}
