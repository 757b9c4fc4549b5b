/* The parts of a report that tell of the GPU: its kernels and copies, and the figures for each
 * iteration. */
#include <string.h>

#include "base/sort.h"
#include "report/grid.h"
#include "report/parts.h"
#include "report/spelling.h"

static bool is_lower_bound(const struct profile *profile, enum figure id) {
  const struct profile_gpu *gpu = &profile->gpu;
  return profile->partial.figures[id] || (id == FIGURE_DEVICE_SPAN && gpu->late_spans) ||
         (figures[id].flags & FROM_CUDA_CALLS && gpu->is_interrupted) ||
         (figures[id].flags & FROM_GPU &&
          (gpu->lost_records || gpu->may_lag ||
           (figures[id].unit == OF_TIME && gpu->unfinished_records)));
}

struct spelling gpu_mark_if_incomplete(const struct profile *profile, enum figure id,
                                       struct spelling text, uint64_t value) {
  if (id == FIGURE_IDLE && (gpu_has_gaps(&profile->gpu) || profile->gpu.late_ns))
    return spell_as_estimate(text);
  return is_lower_bound(profile, id) ? spell_as_lower_bound(text, value) : text;
}

char gpu_mark(const struct profile *profile, enum figure id) {
  return gpu_mark_if_incomplete(profile, id, (struct spelling){""}, 1).text[0];
}

/* A merge may hold a profile of release 0.1, which counted kernels and copies but listed none. It
 * had no DeviceSpan either, which tells. */
static struct spelling mark_listed(const struct profile *profile, enum figure id,
                                   struct spelling text, uint64_t value) {
  return profile->partial.figures[FIGURE_DEVICE_SPAN]
             ? spell_as_lower_bound(text, value)
             : gpu_mark_if_incomplete(profile, id, text, value);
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
  uint64_t bytes = profile->work[WORK_ALLOCATED];
  if (profile->tracks_memory[MEMORY_DEVICE])
    text_format(
        report->out, "Device bytes allocated for each iteration: %s\n",
        gpu_mark_if_incomplete(profile, FIGURE_ALLOCATED, spell_quotient(bytes, iterations), bytes)
            .text);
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

/* As 128x64, without the ones at its end. */
static struct spelling spell_extent(const uint32_t sizes[3]) {
  struct spelling text = spell_integer(sizes[0]);
  for (int i = 1; i < (sizes[2] > 1 ? 3 : sizes[1] > 1 ? 2 : 1); i++) {
    strncat(text.text, "x", sizeof text.text - 1 - strlen(text.text));
    strncat(text.text, spell_integer(sizes[i]).text, sizeof text.text - 1 - strlen(text.text));
  }
  return text;
}

static void fill_shape_row(const void *source, size_t index, struct grid_row *row) {
  const struct kernel_table *table = source;
  const struct profile_kernel *kernel = &table->report->profile->gpu.kernels[table->order[index]];
  const struct launch_shape *shape = &kernel->shape;
  const struct spelling cells[] = {spell_extent(shape->grid), spell_extent(shape->block),
                                   spell_integer(shape->registers),
                                   spell_bytes(shape->shared_bytes)};
  row->label = kernel->short_name ? kernel->short_name : kernel->name;
  for (size_t i = 0; i < LENGTH_OF(cells); i++)
    row->figures[i] = shape->grid[0] ? cells[i] : spell_unknown();
  if (kernel->has_other_shapes)
    row->remark = kernel->lacks_extremes ? "(its longest launch, maybe earlier; others differ)"
                                         : "(its longest launch; others differ)";
}

static bool knows_any_shape(const struct profile_gpu *gpu) {
  for (size_t i = 0; i < gpu->kernel_count; i++)
    if (gpu->kernels[i].shape.grid[0]) return true;
  return false;
}

/* The name comes last, since that of a template can fill several lines. */
bool kernels_write(const struct report *report) {
  static const char *const headings[] = {"Launches", "Device", "Mean", "Min", "Max", NULL};
  static const char *const shape_headings[] = {"Grid", "Block", "Registers", "Shared", NULL};
  const struct profile_gpu *gpu = &report->profile->gpu;
  uint32_t *order = scratch_allocate(report->scratch, gpu->kernel_count, sizeof *order);
  if (!order) return false;
  for (uint32_t i = 0; i < gpu->kernel_count; i++) order[i] = i;
  sort_indices(order, gpu->kernel_count, by_device_time, gpu->kernels);
  struct grid grid = {.headings = headings,
                      .last_label_heading = "Name",
                      .row_count = min_u64(gpu->kernel_count, report->style->limit),
                      .fill_row = fill_kernel_row,
                      .source = &(struct kernel_table){report, order}};
  report_heading(report, "Kernels");
  grid_write(report->out, &grid);
  if (!knows_any_shape(gpu)) return true;
  grid.headings = shape_headings;
  grid.fill_row = fill_shape_row;
  report_heading(report, "Launch configurations");
  grid_write(report->out, &grid);
  return true;
}

struct device_work_cells gpu_describe_work(const struct report *report,
                                           const struct device_work *work, struct grid_row *row) {
  row->label = work->name;
  const struct profile *profile = report->profile;
  struct device_work_cells cells = {
      mark_listed(profile, FIGURE_KERNELS, spell_integer(work->count), work->count),
      mark_listed(profile, FIGURE_DEVICE, report_duration(report, work->total_ns), work->total_ns),
      mark_listed(profile, FIGURE_COPIED, spell_bytes(work->bytes), work->bytes),
      spell_bandwidth(work->bytes, work->total_ns)};
  /* A copy that was never timed has added its bytes, but no time. */
  if (work->total_ns && profile->gpu.unfinished_records)
    cells.bandwidth = spell_as_estimate(cells.bandwidth);
  return cells;
}

struct copy_table {
  const struct report *report;
  const struct device_work **copies;
};

static void fill_copy_row(const void *source, size_t index, struct grid_row *row) {
  const struct copy_table *table = source;
  struct device_work_cells cells = gpu_describe_work(table->report, table->copies[index], row);
  row->figures[0] = cells.count;
  row->figures[1] = cells.bytes;
  row->figures[2] = cells.time;
  row->figures[3] = cells.bandwidth;
}

bool copies_write(const struct report *report) {
  static const char *const headings[] = {"Count", "Bytes", "Device", "Bandwidth", NULL};
  struct copy_table table = {report,
                             device_work_by_time(report->profile->gpu.copies, report->scratch)};
  if (!table.copies) return false;
  size_t count = 0;
  while (table.copies[count]) count++;
  report_heading(report, "Copies");
  grid_write(report->out, &(struct grid){.headings = headings,
                                         .last_label_heading = "Kind",
                                         .row_count = count,
                                         .fill_row = fill_copy_row,
                                         .source = &table});
  return true;
}
