#include "record/stats.h"

void tally_count(struct tally *tally) {
  static _Atomic uint64_t first_entries;
  if (!tally->first_entry) tally->first_entry = atomic_fetch_add(&first_entries, 1) + 1;
  tally->count++;
}

void tally_merge(struct tally *into, const struct tally *from) {
  into->count += from->count;
  into->total += from->total;
  into->sum += from->sum;
  into->min = min_u64(into->min, from->min);
  into->max = max_u64(into->max, from->max);
  into->recursive_count += from->recursive_count;
  into->abandoned_count += from->abandoned_count;
  into->open_count += from->open_count;
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    into->peak[kind] = max_u64(into->peak[kind], from->peak[kind]);
  /* Less one, "none yet" is the greatest. */
  into->first_entry = min_u64(into->first_entry - 1, from->first_entry - 1) + 1;
}
