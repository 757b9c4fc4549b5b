#include "rank_totals.h"

#include <stdlib.h>

#include "base/sort.h"
#include "cli.h"

struct rank_total {
  uint64_t rank, total_ns;
};

static void combine(struct across_ranks *all, struct across_ranks part) {
  if (!part.count) return;
  all->min_ns = all->count ? min_u64(all->min_ns, part.min_ns) : part.min_ns;
  if (!all->count || part.max_ns > all->max_ns) {
    all->max_ns = part.max_ns;
    all->slowest_rank = part.slowest_rank;
  }
  all->count += part.count;
}

void rank_totals_add(struct rank_totals *totals, const struct profile *profile,
                     const struct profile_range *range) {
  combine(&totals->of_earlier_merges, range->across_ranks);
  if (!profile->run.has_rank || !range->count) return;
  totals->totals = room_for_one_more(totals->totals, totals->count, sizeof *totals->totals);
  totals->totals[totals->count++] = (struct rank_total){profile->run.rank, range->total_ns};
}

static int by_rank(const void *a, const void *b) {
  return compare_u64(((const struct rank_total *)a)->rank, ((const struct rank_total *)b)->rank);
}

struct across_ranks rank_totals_result(struct rank_totals *totals) {
  struct across_ranks all = totals->of_earlier_merges;
  if (totals->count) qsort(totals->totals, totals->count, sizeof *totals->totals, by_rank);
  for (size_t i = 0; i < totals->count;) {
    uint64_t rank = totals->totals[i].rank, total_ns = 0;
    while (i < totals->count && totals->totals[i].rank == rank)
      total_ns += totals->totals[i++].total_ns;
    combine(&all, (struct across_ranks){1, total_ns, total_ns, rank});
  }
  return all;
}
