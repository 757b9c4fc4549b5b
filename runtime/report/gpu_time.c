/* The table that says why a range is slow on a GPU: its time inside CUDA calls, and what the device
 * did meanwhile. */
#include "report/parts.h"

enum { SMALL_DIVISOR = 100 };

struct gpu_table {
  const struct report *report;
  enum figure columns[GRID_MAX_FIGURES];
  const char *headings[GRID_MAX_FIGURES + 1];
  uint32_t *ranges;
};

/* The ways in which a thread can be inside CUDA. No moment counts for two of them. */
static const struct {
  enum work_kind kind;
  const char *if_greatest;
} calls[] = {{WORK_LAUNCHING, "device idle: launches"},
             {WORK_COPYING, "device idle: copy calls"},
             {WORK_WAITING, "device idle: waits"},
             {WORK_ALLOCATING, "device idle: allocation"},
             {WORK_OTHER_CALLS, "device idle: other CUDA calls"}};

static uint64_t time_in_calls(const uint64_t *work) {
  uint64_t sum = 0;
  for (size_t i = 0; i < LENGTH_OF(calls); i++) sum += work[calls[i].kind];
  return sum;
}

/* What held for most of the range's time. NULL if the figures leave that open. */
static const char *verdict_on(const struct profile *profile, const struct profile_range *range) {
  uint64_t idle = range->work[WORK_IDLE], half = range->total_ns / 2;
  if (profile->partial.figures[FIGURE_IDLE] || profile->gpu.may_lag || !range->total_ns)
    return NULL;
  if (idle <= half) return "device busy";
  /* With no waits, a range that only queues long work is not what holds the device up. */
  if (min_u64(range->work[WORK_DEVICE], range->device_span_ns) > range->total_ns)
    return "device busy afterwards";
  if (gpu_has_gaps(&profile->gpu) || idle - half <= profile->gpu.late_ns) return NULL;
  const char *verdict = "device idle: host code";
  uint64_t most = range->total_ns - min_u64(time_in_calls(range->work), range->total_ns);
  for (size_t i = 0; i < LENGTH_OF(calls); i++) {
    /* A call that blocks does so mainly while the device works, which explains no idle time. */
    uint64_t time = range->work[calls[i].kind];
    if (calls[i].kind == WORK_WAITING || calls[i].kind == WORK_COPYING)
      time -= min_u64(range->total_ns - min_u64(idle, range->total_ns), time);
    if (time <= most) continue;
    most = time;
    verdict = calls[i].if_greatest;
  }
  return verdict;
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct gpu_table *table = source;
  const struct profile *profile = table->report->profile;
  const struct profile_range *range = &profile->ranges[table->ranges[index]];
  row->label = range->label;
  for (size_t i = 0; table->headings[i]; i++)
    row->figures[i] = table_spell_figure(table->report, range, table->columns[i]);
  row->trailer = verdict_on(profile, range);
  if (!row->trailer) row->trailer = "-";
}

/* A range that never calls CUDA still matters if the device stood idle for it. */
static size_t choose_ranges(const struct report *report, uint32_t *chosen) {
  uint64_t least_idle = max_u64(report->profile->work[WORK_IDLE] / SMALL_DIVISOR, 1);
  size_t count = 0;
  for (size_t i = 0; i < report->row_count && count < report->style->limit; i++) {
    const struct profile_range *range = report_row(report, i);
    if (range->is_in_tree &&
        (range->device_span_ns || range->work[WORK_IDLE] >= least_idle ||
         time_in_calls(range->work) > range->work[WORK_OTHER_CALLS] + range->work[WORK_WAITING] ||
         time_in_calls(range->work) > range->total_ns / 2))
      chosen[count++] = report->rows[i];
  }
  return count;
}

bool gpu_time_write(const struct report *report) {
  if (!time_in_calls(report->profile->work)) return true;
  struct gpu_table table = {
      report, .ranges = scratch_allocate(report->scratch, report->row_count, sizeof *table.ranges)};
  if (!table.ranges) return false;
  size_t row_count = choose_ranges(report, table.ranges), column_count = 0;
  if (!row_count) return true;
  FOR_EACH_FIGURE (id) {
    if (id != FIGURE_TOTAL && !(figures[id].flags & IN_GPU_TABLE)) continue;
    table.headings[column_count] = figures[id].heading;
    table.columns[column_count++] = id;
  }
  report_heading(report, "GPU time");
  grid_write(report->out, &(struct grid){.headings = table.headings,
                                         .trailer_heading = "Mostly",
                                         .row_count = row_count,
                                         .fill_row = fill_row,
                                         .source = &table});
  return true;
}
