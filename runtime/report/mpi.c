/* Each rank's time in MPI against the rest. The others wait in MPI for the rank that has the most
 * to do, so that one has the least time there. */
#include <string.h>

#include "base/sort.h"
#include "report/parts.h"
#include "report/spelling.h"

enum { MOST_ROWS = 32, NOTABLE_PERCENT = 10 };

struct mpi_table {
  const struct report *report;
  struct mpi_time {
    uint64_t inside_ns, start_and_end_ns;
  } *times;        /* for each of the profile's ranks */
  uint32_t *order; /* their indices, from the least time in MPI up */
  size_t row_count;
  bool is_estimate;
};

static bool starts_with(const char *label, const char *start) {
  return strncmp(label, start, strlen(start)) == 0;
}

/* These would drown a short run, and say nothing of its balance. */
static bool starts_or_ends_mpi(const char *label) {
  return label_is_of(label, "MPI_Init") || label_is_of(label, "MPI_Init_thread") ||
         label_is_of(label, "MPI_Finalize");
}

/* False if there are no calls of MPI, or no figures for each rank. */
static bool add_up(struct mpi_table *table) {
  const struct profile *profile = table->report->profile;
  bool has_calls = false;
  for (size_t i = 0; i < profile->range_count; i++) {
    const struct profile_range *range = &profile->ranges[i];
    const struct across_ranks *ranks = &range->across_ranks;
    if (!range->count || !starts_with(range->label, "MPI_")) continue;
    if (!ranks->rows) return false;
    bool is_aside = starts_or_ends_mpi(range->label);
    has_calls |= !is_aside;
    table->is_estimate |= range->untimed_count > 0;
    for (size_t place = 0, row = 0; place < profile->rank_count && row < ranks->count; place++) {
      if (profile->ranks[place] != ranks->rows[row].rank) continue;
      struct mpi_time *time = &table->times[place];
      *(is_aside ? &time->start_and_end_ns : &time->inside_ns) +=
          ranks->rows[row++].figures[FIGURE_SELF];
    }
  }
  return has_calls;
}

/* 0 if it is not known. */
static uint64_t whole_ns(const struct mpi_table *table, uint32_t place) {
  const uint64_t *run_ns = table->report->profile->rank_run_ns;
  const struct mpi_time *time = &table->times[place];
  if (!run_ns || !run_ns[place]) return 0;
  return max_u64(run_ns[place] - min_u64(time->start_and_end_ns, run_ns[place]), time->inside_ns);
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct mpi_table *table = source;
  uint32_t place = table->order[index];
  uint64_t inside = table->times[place].inside_ns, whole = whole_ns(table, place);
  struct spelling share = spell_share(inside, whole);
  *row = (struct grid_row){
      .label = "",
      .figures = {spell_integer(table->report->profile->ranks[place]),
                  report_estimate(table->report, inside, table->is_estimate),
                  report_estimate(table->report, whole - inside, table->is_estimate),
                  table->is_estimate ? spell_as_estimate(share) : share}};
  if (!whole) row->figures[2] = row->figures[3] = spell_unknown();
}

static int by_time_inside(uint32_t a, uint32_t b, const void *times) {
  const struct mpi_time *of = times;
  return compare_u64(of[a].inside_ns, of[b].inside_ns);
}

static void write_conclusion(const struct mpi_table *table) {
  const struct profile *profile = table->report->profile;
  uint32_t least = table->order[0], most = table->order[profile->rank_count - 1];
  uint64_t least_ns = table->times[least].inside_ns, most_ns = table->times[most].inside_ns;
  if (table->row_count < profile->rank_count)
    text_format(table->report->out, "%lu more ranks spent longer in MPI, up to %s on rank %lu\n",
                profile->rank_count - table->row_count,
                report_estimate(table->report, most_ns, table->is_estimate).text,
                profile->ranks[most]);
  if (least_ns < most_ns / 2 && most_ns - least_ns > whole_ns(table, most) / 100 * NOTABLE_PERCENT)
    text_format(table->report->out,
                "Rank %lu spent the least time in MPI, so others probably waited for it\n",
                profile->ranks[least]);
}

bool mpi_write(const struct report *report) {
  size_t count = report->profile->rank_count;
  if (count < 2 || view_is_cut(&report->profile->view)) return true;
  struct mpi_table table = {report, scratch_allocate(report->scratch, count, sizeof *table.times),
                            scratch_allocate(report->scratch, count, sizeof *table.order),
                            min_u64(count, MOST_ROWS), false};
  if (!table.times || !table.order) return false;
  if (!add_up(&table)) return true;
  for (uint32_t place = 0; place < count; place++) table.order[place] = place;
  sort_indices(table.order, count, by_time_inside, table.times);

  static const char *const headings[] = {"Rank", "MPI", "Rest", "MPI%", NULL};
  report_heading(report, "Time in MPI, without MPI_Init and MPI_Finalize");
  grid_write(report->out, &(struct grid){.has_no_labels = true,
                                         .headings = headings,
                                         .row_count = table.row_count,
                                         .fill_row = fill_row,
                                         .source = &table});
  write_conclusion(&table);
  return true;
}
