/* The parts of a report that tell of the GPU: its kernels, and the figures for each iteration. */
#include <string.h>

#include "base/sort.h"
#include "report/grid.h"
#include "report/parts.h"
#include "report/spelling.h"

static bool is_lower_bound(const struct profile *profile, enum figure id) {
  const struct profile_gpu *gpu = &profile->gpu;
  return profile->partial.figures[id] ||
         (figures[id].flags & FROM_GPU &&
          (gpu->lost_records || gpu->may_lag ||
           (figures[id].unit == OF_TIME && gpu->unfinished_records)));
}

struct spelling gpu_mark_if_incomplete(const struct profile *profile, enum figure id,
                                       struct spelling text, uint64_t value) {
  return is_lower_bound(profile, id) ? spell_as_lower_bound(text, value) : text;
}

static struct spelling spell_quotient(uint64_t amount, uint64_t divisor) {
  if (amount % divisor == 0) return spell_integer(amount / divisor);
  return spell_decimal(max_u64(divide_rounding((uint128)amount * 1000, divisor), 1), 3, "");
}

void gpu_write_per_iteration(const struct report *report) {
  const struct profile *profile = report->profile;
  uint64_t iterations = report->style->iterations, launches = profile->work[WORK_KERNELS];
  if (profile->gpu.is_traced)
    text_format(report->out, "Kernel launches for each iteration: %s\n",
                gpu_mark_if_incomplete(profile, FIGURE_KERNELS,
                                       spell_quotient(launches, iterations), launches)
                    .text);
  if (profile->tracks_memory[MEMORY_DEVICE])
    text_format(report->out, "Device bytes allocated for each iteration: %s\n",
                spell_quotient(profile->work[WORK_ALLOCATED], iterations).text);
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
  row->label = kernel->name;
  row->figures[0] = gpu_mark_if_incomplete(table->report->profile, FIGURE_KERNELS,
                                           spell_integer(kernel->count), kernel->count);
  for (size_t i = 0; i < LENGTH_OF(times); i++)
    row->figures[1 + i] =
        kernel->timed_count ? report_duration(table->report, times[i]) : spell_unknown();
  if (kernel->lacks_extremes) row->figures[3] = row->figures[4] = spell_unknown();
  if (kernel->timed_count && (kernel->timed_count < kernel->count ||
                              is_lower_bound(table->report->profile, FIGURE_KERNELS)))
    row->figures[1] = spell_as_lower_bound(row->figures[1], kernel->total_ns);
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
             &(struct grid){.headings = headings,
                            .last_label_heading = "Name",
                            .row_count = min_u64(gpu->kernel_count, report->style->limit),
                            .fill_row = fill_kernel_row,
                            .source = &(struct kernel_table){report, order}});
  return true;
}
