/* The parts of a report that tell of devices and memory. */
#include <string.h>

#include "base/sort.h"
#include "report/figures.h"
#include "report/grid.h"
#include "report/parts.h"

enum { FROM_TRACE = -1, IS_PEAK = -1 };

static const struct column {
  const char *heading;
  int work;   /* enum work_kind, or IS_PEAK */
  int memory; /* enum memory_kind, or FROM_TRACE */
  struct spelling (*spell)(uint64_t amount);
} columns[] = {
    {"Kernels", WORK_KERNELS, FROM_TRACE, spell_integer},
    {"Device", WORK_DEVICE_NS, FROM_TRACE, spell_duration},
    {"Copied", WORK_COPIED, FROM_TRACE, spell_bytes},
    {"Allocated", WORK_DEVICE_ALLOCATED, MEMORY_DEVICE, spell_bytes},
    {"Peak", IS_PEAK, MEMORY_DEVICE, spell_bytes},
    {"HostAlloc", WORK_HOST_ALLOCATED, MEMORY_HOST, spell_bytes},
    {"HostPeak", IS_PEAK, MEMORY_HOST, spell_bytes},
};

static bool is_measured(const struct profile *profile, const struct column *column) {
  return column->memory == FROM_TRACE ? profile->gpu.is_traced
                                      : profile->tracks_memory[column->memory];
}

static bool is_lower_bound(const struct profile_gpu *gpu, int work) {
  return gpu->lost_records || gpu->may_lag || (work == WORK_DEVICE_NS && gpu->unfinished_records);
}

/* A lower bound of 0 says nothing at all. */
static struct spelling as_lower_bound(struct spelling figure, uint64_t amount) {
  if (!amount) return spell_unknown();
  figure.text[strlen(figure.text)] = '+';
  return figure;
}

static struct spelling as_traced(const struct profile *profile, int work, struct spelling figure,
                                 uint64_t amount) {
  return is_lower_bound(&profile->gpu, work) ? as_lower_bound(figure, amount) : figure;
}

void work_headings(const struct profile *profile, const char **first) {
  for (const struct column *column = columns; column < columns + LENGTH_OF(columns); column++)
    if (is_measured(profile, column)) *first++ = column->heading;
}

void work_figures(const struct report *report, const struct profile_range *range,
                  struct spelling *first) {
  const struct profile *profile = report->profile;
  for (const struct column *column = columns; column < columns + LENGTH_OF(columns); column++) {
    if (!is_measured(profile, column)) continue;
    uint64_t amount =
        column->work == IS_PEAK ? range->peak[column->memory].max : range->work[column->work];
    struct spelling figure =
        column->work == WORK_DEVICE_NS ? report_duration(report, amount) : column->spell(amount);
    if (column->memory == FROM_TRACE) figure = as_traced(profile, column->work, figure, amount);
    *first++ = range->has_work ? figure : spell_unknown();
  }
}

static struct spelling spell_quotient(uint64_t amount, uint64_t divisor) {
  if (amount % divisor == 0) return spell_integer(amount / divisor);
  return spell_decimal(max_u64(divide_rounding((uint128)amount * 1000, divisor), 1), 3, "");
}

void work_write_per_iteration(const struct report *report) {
  const struct profile *profile = report->profile;
  uint64_t iterations = report->style->iterations, launches = profile->work[WORK_KERNELS];
  if (profile->gpu.is_traced)
    text_format(
        report->out, "Kernel launches for each iteration: %s\n",
        as_traced(profile, WORK_KERNELS, spell_quotient(launches, iterations), launches).text);
  if (profile->tracks_memory[MEMORY_DEVICE])
    text_format(report->out, "Device bytes allocated for each iteration: %s\n",
                spell_quotient(profile->work[WORK_DEVICE_ALLOCATED], iterations).text);
  if (profile->tracks_memory[MEMORY_HOST])
    text_format(report->out, "Host bytes allocated for each iteration: %s\n",
                spell_quotient(profile->work[WORK_HOST_ALLOCATED], iterations).text);
}

struct kernel_table {
  const struct report *report;
  const uint32_t *order;
};

static int by_device_time(uint32_t a, uint32_t b, const void *context) {
  const struct profile_kernel *kernels = context;
  int order = compare_u64(kernels[b].total_ns, kernels[a].total_ns);
  return order ? order : strcmp(kernels[a].name, kernels[b].name);
}

static void fill_kernel_row(const void *source, size_t index, struct grid_row *row) {
  const struct kernel_table *table = source;
  const struct profile_kernel *kernel = &table->report->profile->gpu.kernels[table->order[index]];
  uint64_t mean = divide_rounding(kernel->total_ns, max_u64(kernel->timed_count, 1));
  const uint64_t times[] = {kernel->total_ns, mean, kernel->min_ns, kernel->max_ns};
  row->trailer = kernel->name;
  row->figures[0] =
      as_traced(table->report->profile, WORK_KERNELS, spell_integer(kernel->count), kernel->count);
  for (size_t i = 0; i < LENGTH_OF(times); i++)
    row->figures[1 + i] =
        kernel->timed_count ? report_duration(table->report, times[i]) : spell_unknown();
  if (kernel->timed_count && (kernel->timed_count < kernel->count ||
                              is_lower_bound(&table->report->profile->gpu, WORK_KERNELS)))
    row->figures[1] = as_lower_bound(row->figures[1], kernel->total_ns);
}

/* The name comes last, since that of a template can fill several lines. */
bool kernels_write(const struct report *report) {
  static const char *const headings[] = {"Launches", "Device", "Mean", "Min", "Max", NULL};
  const struct profile_gpu *gpu = &report->profile->gpu;
  uint32_t *order = scratch_allocate(report->scratch, gpu->kernel_count, sizeof *order);
  if (!order) return false;
  for (uint32_t i = 0; i < gpu->kernel_count; i++) order[i] = i;
  sort_indices(order, gpu->kernel_count, by_device_time, gpu->kernels);
  report_heading(report, "Kernels");
  grid_write(report->out,
             &(struct grid){.has_no_labels = true,
                            .headings = headings,
                            .trailer_heading = "Name",
                            .row_count = min_u64(gpu->kernel_count, report->style->limit),
                            .fill_row = fill_kernel_row,
                            .source = &(struct kernel_table){report, order}});
  return true;
}
