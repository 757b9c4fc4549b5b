#include "rank_tables.h"

#include <stdlib.h>

#include "base/sort.h"
#include "cli.h"
#include "rank_totals.h"

#define OWN_FILES "report the rank's own file, which prof run keeps in the run's .parts folder"

/* A rank's row begins with its number, so this serves both. */
static int by_rank(const void *a, const void *b) {
  return compare_u64(*(const uint64_t *)a, *(const uint64_t *)b);
}

void rank_tables_check(const struct profile *profile, const uint64_t *rank,
                       const struct report_style *style, const char *path) {
  if (!profile->rank_count && profile->run.has_rank)
    fail("%s: it holds rank %lu alone; prof merge joins the files of ranks", path,
         profile->run.rank);
  if (!profile->rank_count) fail("%s: the run had no ranks", path);
  if (rank && !bsearch(rank, profile->ranks, profile->rank_count, sizeof *rank, by_rank))
    fail("%s: it holds no rank %lu; its %lu ranks lie between %lu and %lu", path, *rank,
         profile->rank_count, profile->ranks[0], profile->ranks[profile->rank_count - 1]);
  if (style->parts != 1u << REPORT_TABLE || !profile->range_count)
    fail("%s: for each rank it holds the table of ranges alone; for the rest, " OWN_FILES, path);
  for (size_t i = 0; i < profile->range_count; i++)
    if (range_has_row(&profile->ranges[i]) && !profile->ranges[i].across_ranks.rows)
      fail("%s: it holds no table for each rank, as it was merged by an earlier release or from "
           "over %d rows; " OWN_FILES,
           path, MOST_RANK_ROWS);
}

static struct profile_range range_on_rank(const struct profile_range *whole,
                                          const struct rank_row *row) {
  struct profile_range range = {
      .label = whole->label,
      .untimed_count = whole->untimed_count,
      .time = {.count = !!whole->time.count, .unknown = whole->time.unknown},
      .is_in_tree = whole->is_in_tree,
      .is_hidden = whole->is_hidden};
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    range.peak[kind].unknown = whole->peak[kind].unknown;
  FOR_EACH_FIGURE (id)
    if (figure_is_in_rank_row(id)) *figure_in(&range, id) = row->figures[id];
  return range;
}

void rank_table_write(struct text *out, const struct profile *merged, uint64_t rank,
                      struct report_style style) {
  struct scratch scratch = {0};
  struct profile part = {.ranges =
                             scratch_allocate(&scratch, merged->range_count, sizeof *part.ranges),
                         .gpu = merged->gpu,
                         .overhead.untimed_ps = merged->overhead.untimed_ps,
                         .partial = merged->partial,
                         .steps = merged->steps};
  require_memory(part.ranges);
  gpu_drop_tables(&part.gpu);
  FOR_EACH_FIGURE (id) part.measures[id] = merged->measures[id];
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    part.tracks_memory[kind] = merged->tracks_memory[kind];
  for (size_t i = 0; i < merged->range_count; i++) {
    const struct across_ranks *ranks = &merged->ranges[i].across_ranks;
    const struct rank_row *row =
        ranks->rows ? bsearch(&rank, ranks->rows, ranks->count, sizeof *row, by_rank) : NULL;
    if (row) part.ranges[part.range_count++] = range_on_rank(&merged->ranges[i], row);
  }
  bool has_rows = false;
  for (size_t i = 0; i < part.range_count; i++) has_rows |= range_has_row(&part.ranges[i]);
  style.group = joined("rank ", spell_integer(rank).text, "");
  if (has_rows)
    require_memory(report_write(out, &part, &style, &scratch));
  else
    text_format(out, "\nRanges of %s: none\n", style.group);
  scratch_free(&scratch);
}
