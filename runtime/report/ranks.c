/* The parts of a merged profile's report that compare its ranks. */
#include "report/ranks.h"
#include "report/grid.h"
#include "report/parts.h"
#include "report/spelling.h"

enum { MOST_GAPS_NAMED = 32 };

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct report *report = source;
  const struct profile_range *range = report_row(report, index);
  const struct across_ranks *ranks = &range->across_ranks;
  uint64_t min = profile_rank_min_ns(report->profile, range);
  uint64_t mean = profile_rank_mean_ns(report->profile, range);
  bool is_estimate = range->untimed_count;
  struct spelling imbalance = spell_share(max_u64(ranks->max_ns, mean) - mean, mean);
  *row = (struct grid_row){
      .label = range->label,
      .figures = {spell_integer(ranks->count), report_estimate(report, min, is_estimate),
                  report_estimate(report, mean, is_estimate),
                  report_estimate(report, ranks->max_ns, is_estimate),
                  is_estimate && mean ? spell_as_estimate(imbalance) : imbalance,
                  spell_integer(ranks->slowest_rank)}};
  for (size_t i = 1; !ranks->count && i < GRID_MAX_FIGURES; i++) row->figures[i] = spell_unknown();
}

void ranks_write(const struct report *report) {
  static const char *const headings[] = {"Ranks",     "Min",     "Mean", "Max",
                                         "Imbalance", "Slowest", NULL};
  report_heading(report, "Total on each rank");
  grid_write(report->out, &(struct grid){.headings = headings,
                                         .row_count = report->shown_count,
                                         .fill_row = fill_row,
                                         .source = report});
}

static uint64_t expected_ranks(const struct profile *profile) {
  return max_u64(profile->run.world_size, profile->ranks[profile->rank_count - 1] + 1);
}

uint64_t ranks_missing(const struct profile *profile) {
  return profile->rank_count ? expected_ranks(profile) - profile->rank_count : 0;
}

void ranks_write_missing(struct text *out, const struct profile *profile) {
  text_format(out, "missing %lu of %lu ranks", ranks_missing(profile), expected_ranks(profile));
  size_t gaps = 0;
  for (size_t i = 0; i <= profile->rank_count; i++) {
    uint64_t first = i ? profile->ranks[i - 1] + 1 : 0;
    uint64_t end = i < profile->rank_count ? profile->ranks[i] : expected_ranks(profile);
    if (first == end) continue;
    if (gaps == MOST_GAPS_NAMED) {
      text_string(out, ", and more");
      break;
    }
    text_format(out, "%s %lu", gaps++ ? "," : ":", first);
    if (end - first > 1) text_format(out, "-%lu", end - 1);
  }
  text_string(out, "\n");
}
