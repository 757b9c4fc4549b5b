#include "record/stats.h"

void totals_start(struct totals *totals, struct arena *arena) {
  *totals = (struct totals){.arena = arena};
  series_start(&totals->time);
}

void totals_clear(struct totals *totals) {
  series_clear(&totals->time);
  *totals = (struct totals){.time = totals->time, .arena = totals->arena};
}

void totals_count(struct totals *totals) {
  static _Atomic uint64_t first_entries;
  if (!totals->first_entry) totals->first_entry = atomic_fetch_add(&first_entries, 1) + 1;
  totals->count++;
}

void totals_merge(struct totals *into, const struct totals *from) {
  into->count += from->count;
  into->total += from->total;
  series_merge(&into->time, &from->time, into->arena);
  into->recursive_count += from->recursive_count;
  into->abandoned_count += from->abandoned_count;
  into->open_count += from->open_count;
  /* Subtracting 1 turns 0, which means not yet entered, into the greatest value. */
  into->first_entry = min_u64(into->first_entry - 1, from->first_entry - 1) + 1;
}
