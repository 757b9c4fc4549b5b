#include "rank_totals.h"

#include <stdlib.h>

#include "base/sort.h"
#include "cli.h"
#include "profile/figures.h"

struct rank_total {
  uint64_t rank, total_ns;
  const struct rank_row *row; /* NULL past MOST_RANK_ROWS */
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

static void add_row(struct rank_totals *totals, const struct rank_row *row, size_t *row_count) {
  struct rank_row *copy = ++*row_count <= MOST_RANK_ROWS ? allocate(1, sizeof *copy) : NULL;
  if (copy) *copy = *row;
  totals->totals = room_for_one_more(totals->totals, totals->count, sizeof *totals->totals);
  totals->totals[totals->count++] =
      (struct rank_total){row->rank, row->figures[FIGURE_TOTAL], copy};
}

void rank_totals_add(struct rank_totals *totals, const struct profile *profile,
                     const struct profile_range *range, size_t *row_count) {
  const struct across_ranks *earlier = &range->across_ranks;
  for (size_t i = 0; earlier->rows && i < earlier->count; i++)
    add_row(totals, &earlier->rows[i], row_count);
  if (!earlier->rows) combine(&totals->of_earlier_merges, *earlier);
  if (!profile->run.has_rank || !range->count) return;
  struct rank_row row = {.rank = profile->run.rank};
  FOR_EACH_FIGURE (id) row.figures[id] = *figure_in(range, id);
  add_row(totals, &row, row_count);
}

/* Another process or cycle of the same rank. */
static void join_rows(struct rank_row *sum, const struct rank_row *part) {
  uint64_t *all = sum->figures, before = all[FIGURE_COUNT], added = part->figures[FIGURE_COUNT];
  FOR_EACH_FIGURE (id) {
    uint64_t figure = part->figures[id];
    if (id == FIGURE_MEAN)
      all[id] = divide_rounding((uint128)all[id] * before + (uint128)figure * added,
                                max_u64(before + added, 1));
    else if (id == FIGURE_MIN)
      all[id] = before ? min_u64(all[id], figure) : figure;
    else if (id == FIGURE_MEDIAN) /* that of two parts is not known, which is 0 */
      all[id] = before ? 0 : figure;
    else if (id == FIGURE_MAX || figures[id].kind == KIND_PEAK)
      all[id] = max_u64(all[id], figure);
    else
      all[id] += figure;
  }
  sum->rank = part->rank;
}

static int by_rank(const void *a, const void *b) {
  return compare_u64(((const struct rank_total *)a)->rank, ((const struct rank_total *)b)->rank);
}

struct across_ranks rank_totals_result(struct rank_totals *totals) {
  struct across_ranks all = totals->of_earlier_merges;
  if (!totals->count) return all;
  /* Rows are dropped from some point on, so the last tells for all. */
  if (!all.count && totals->totals[totals->count - 1].row)
    all.rows = allocate(totals->count, sizeof *all.rows);
  qsort(totals->totals, totals->count, sizeof *totals->totals, by_rank);
  for (size_t i = 0; i < totals->count;) {
    uint64_t rank = totals->totals[i].rank, total_ns = 0;
    for (; i < totals->count && totals->totals[i].rank == rank; i++) {
      total_ns += totals->totals[i].total_ns;
      if (all.rows) join_rows(&all.rows[all.count], totals->totals[i].row);
    }
    combine(&all, (struct across_ranks){1, total_ns, total_ns, rank, NULL});
  }
  return all;
}
