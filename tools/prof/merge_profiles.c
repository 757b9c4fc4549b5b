#include "merge_profiles.h"

#include <search.h>
#include <string.h>

#include "base/sort.h"
#include "cli.h"
#include "counter_reader.h"
#include "merge_coverage.h"
#include "merge_functions.h"
#include "pool.h"
#include "profile/figures.h"
#include "profile/frames.h"
#include "rank_list.h"
#include "rank_totals.h"

/* Items in order of first appearance, found by a name or by two numbers. */
struct key {
  const char *name;
  uint64_t numbers;
  uint32_t index;
};

struct catalogue {
  void *keys;
  char *items;
  size_t count;
};

struct range_sum {
  struct profile_range range;
  struct pool time, peak[MEMORY_KIND_COUNT];
  struct rank_totals ranks;
};

struct merger {
  struct profile *merged;
  struct catalogue ranges, nodes, kernels, counters;
  size_t rank_row_count;
  struct function_table functions;
  struct rank_list ranks;
  struct coverage coverage;
  const char *path;          /* of the file that is being added */
  uint32_t *counter_of_part; /* the merged index of each of that file's counters */
};

static int compare_keys(const void *first, const void *second) {
  const struct key *a = first, *b = second;
  return a->name ? strcmp(a->name, b->name) : compare_u64(a->numbers, b->numbers);
}

/* A new item is zeroed. */
static const struct key *look_up(struct catalogue *catalogue, struct key wanted, size_t item_size) {
  struct key **known = tfind(&wanted, &catalogue->keys, compare_keys);
  if (known) return *known;
  struct key *key = allocate(1, sizeof *key);
  *key = (struct key){copy_text(wanted.name), wanted.numbers, (uint32_t)catalogue->count};
  require_memory(tsearch(key, &catalogue->keys, compare_keys));
  catalogue->items = room_for_one_more(catalogue->items, catalogue->count, item_size);
  memset(catalogue->items + catalogue->count++ * item_size, 0, item_size);
  return key;
}

static void require_room(const struct merger *merger, bool fits) {
  if (!fits)
    fail("%s: with it, a figure adds up to more than 2^63; merge fewer files", merger->path);
}

static void add(const struct merger *merger, uint64_t *sum, uint64_t amount) {
  require_room(merger, !__builtin_add_overflow(*sum, amount, sum) && *sum <= INT64_MAX);
}

static void add_work(const struct merger *merger, uint64_t *sums, const uint64_t *work) {
  for (int kind = 0; kind < WORK_KIND_COUNT; kind++) add(merger, &sums[kind], work[kind]);
}

static void add_amounts(const struct merger *merger, amounts *sums, amounts counted) {
  FOR_EACH_AMOUNT (each, counted)
    require_memory(amounts_add(sums, merger->counter_of_part[each->counter], each->value, &heap));
}

static void add_counters(struct merger *merger, const struct profile *part,
                         struct scratch *scratch) {
  merger->counter_of_part = scratch_allocate(scratch, part->counter_count, sizeof(uint32_t));
  require_memory(merger->counter_of_part);
  for (size_t i = 0; i < part->counter_count; i++) {
    const struct key *key =
        look_up(&merger->counters, (struct key){.name = part->counter_names[i]}, sizeof(char *));
    if (key->index == MOST_COUNTERS_IN_FILE)
      fail("%s: with it there are more than %d counters", merger->path, MOST_COUNTERS_IN_FILE);
    ((const char **)merger->counters.items)[merger->counter_of_part[i] = key->index] = key->name;
  }
  add_amounts(merger, &merger->merged->counted, part->counted);
}

static void add_distribution(const struct merger *merger, struct pool *pool,
                             const struct distribution *part) {
  add(merger, &(uint64_t){pool->whole.sum}, part->sum);
  add(merger, &(uint64_t){pool->whole.count}, part->count);
  pool_add(pool, part);
}

static uint32_t add_range(struct merger *merger, const struct profile *profile,
                          const struct profile_range *part) {
  const struct key *key =
      look_up(&merger->ranges, (struct key){.name = part->label}, sizeof(struct range_sum));
  struct range_sum *sum = (struct range_sum *)merger->ranges.items + key->index;
  struct profile_range *range = &sum->range;
  if (!range->label)
    *range = (struct profile_range){
        .label = key->name, .file = copy_text(part->file), .line = part->line};
  FOR_EACH_FIGURE (id)
    if (figures[id].kind == KIND_SUM) add(merger, figure_in(range, id), *figure_in(part, id));
  range->is_in_tree |= part->is_in_tree;
  add_work(merger, range->work, part->work);
  add_amounts(merger, &range->counted, part->counted);
  add_amounts(merger, &range->counted_self, part->counted_self);
  add_distribution(merger, &sum->time, &part->time);
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    add_distribution(merger, &sum->peak[kind], &part->peak[kind]);
  rank_totals_add(&sum->ranks, profile, part, &merger->rank_row_count);
  return key->index;
}

static void add_threads(const struct merger *merger, struct across_threads *all,
                        const struct across_threads *part) {
  if (!part->count) return;
  uint128 sum = (uint128)all->mean_ns * all->count + (uint128)part->mean_ns * part->count;
  all->min_ns = all->count ? min_u64(all->min_ns, part->min_ns) : part->min_ns;
  all->max_ns = max_u64(all->max_ns, part->max_ns);
  add(merger, &all->count, part->count);
  all->mean_ns = divide_rounding(sum, all->count);
}

static uint32_t add_node(struct merger *merger, const struct profile_node *part, uint32_t parent,
                         uint32_t range) {
  struct key wanted = {.numbers = (uint64_t)parent << 32 | range};
  uint32_t index = look_up(&merger->nodes, wanted, sizeof *part)->index;
  struct profile_node *node = (struct profile_node *)merger->nodes.items + index;
  node->parent = parent;
  node->range = range;
  add(merger, &node->count, part->count);
  add(merger, &node->self_calls, part->self_calls);
  add(merger, &node->self_ns, part->self_ns);
  add(merger, &node->worker_ns, part->worker_ns);
  add_threads(merger, &node->across_threads, &part->across_threads);
  add_work(merger, node->work, part->work);
  add_amounts(merger, &node->counted, part->counted);
  require_memory(device_work_add(&node->launched, part->launched, &heap));
  return index;
}

static void add_shape(struct profile_kernel *kernel, const struct profile_kernel *part) {
  if (!part->shape.grid[0]) return;
  bool is_first = !kernel->shape.grid[0];
  kernel->has_other_shapes |= part->has_other_shapes ||
                              (!is_first && !launch_shapes_are_equal(&kernel->shape, &part->shape));
  if (is_first || part->max_ns > kernel->max_ns) kernel->shape = part->shape;
}

static void add_kernel(struct merger *merger, const struct profile_kernel *part) {
  const struct key *key = look_up(&merger->kernels, (struct key){.name = part->name}, sizeof *part);
  struct profile_kernel *kernel = (struct profile_kernel *)merger->kernels.items + key->index;
  kernel->name = key->name;
  if (!kernel->short_name) kernel->short_name = copy_text(part->short_name);
  add_shape(kernel, part);
  if (part->timed_count && (!kernel->timed_count || part->min_ns < kernel->min_ns))
    kernel->min_ns = part->min_ns;
  kernel->max_ns = max_u64(kernel->max_ns, part->max_ns);
  kernel->lacks_extremes |= part->lacks_extremes;
  add(merger, &kernel->count, part->count);
  add(merger, &kernel->timed_count, part->timed_count);
  add(merger, &kernel->total_ns, part->total_ns);
}

static void add_devices(struct merger *merger, const struct profile *part) {
  struct profile *merged = merger->merged;
  add_work(merger, merged->work, part->work);
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    merged->tracks_memory[kind] |= part->tracks_memory[kind];
  FOR_EACH_FIGURE (id) merged->measures[id] |= part->measures[id];
  merged->gpu.is_traced |= part->gpu.is_traced;
  merged->gpu.is_stopped_by_fork |= part->gpu.is_stopped_by_fork;
  merged->gpu.is_interrupted |= part->gpu.is_interrupted;
  merged->gpu.may_lag |= part->gpu.may_lag;
  add(merger, &merged->gpu.lost_records, part->gpu.lost_records);
  add(merger, &merged->gpu.unfinished_records, part->gpu.unfinished_records);
  add(merger, &merged->gpu.late_ns, part->gpu.late_ns);
  add(merger, &merged->gpu.late_spans, part->gpu.late_spans);
  require_memory(device_work_add(&merged->gpu.copies, part->gpu.copies, &heap));
  add(merger, &merged->waits.count, part->waits.count);
  add(merger, &merged->waits.total_ns, part->waits.total_ns);
  add(merger, &merged->waits.skipped_in_capture, part->waits.skipped_in_capture);
  add(merger, &merged->waits.skipped_in_host_function, part->waits.skipped_in_host_function);
  add(merger, &merged->waits.skipped_for_framework, part->waits.skipped_for_framework);
  for (size_t i = 0; i < part->gpu.kernel_count; i++) add_kernel(merger, &part->gpu.kernels[i]);
}

/* The whole is as unfinished as its least finished part, and has steps only if all agree on them.
 */
static void add_run(struct profile *merged, const struct profile *part, bool is_first) {
  static const int trouble[PROFILE_MOMENT_COUNT] = {
      [PROFILE_AT_CYCLE_END] = 1, [PROFILE_WHILE_RUNNING] = 2, [PROFILE_AT_SIGNAL] = 3};
  if (is_first) {
    merged->run = (struct profile_run){.command = copy_text(part->run.command),
                                       .host = copy_text(part->run.host),
                                       .start_time = part->run.start_time};
    merged->steps = part->steps;
    merged->interval = part->interval;
  }
  if (is_first || trouble[part->moment] > trouble[merged->moment]) {
    merged->moment = part->moment;
    merged->signal_name = copy_text(part->signal_name);
  }
  if (part->steps.first != merged->steps.first || part->steps.count != merged->steps.count)
    merged->steps = (struct profile_steps){0};
  merged->interval =
      (struct profile_interval){merged->interval.is_set && part->interval.is_set,
                                min_u64(merged->interval.from_ns, part->interval.from_ns),
                                max_u64(merged->interval.to_ns, part->interval.to_ns)};
  if (merged->run.host && (!part->run.host || strcmp(merged->run.host, part->run.host) != 0))
    merged->run.host = NULL;
  if (!merged->view.filter) merged->view.filter = copy_text(part->view.filter);
  merged->run.start_time = min_u64(merged->run.start_time, part->run.start_time);
  merged->run.world_size = max_u64(merged->run.world_size, part->run.world_size);
  merged->duration_ns = max_u64(merged->duration_ns, part->duration_ns);
  merged->times_blocked = min_u64(merged->times_blocked + part->times_blocked, INT64_MAX);
  merged->has_times_blocked = part->has_times_blocked && (is_first || merged->has_times_blocked);
  /* The least, since a process that was not stalled has no excuse for its long calls. */
  merged->stalled_ns = is_first ? part->stalled_ns : min_u64(merged->stalled_ns, part->stalled_ns);
  uint64_t run_ns = min_u64(merged->overhead.run_ns + part->overhead.run_ns, INT64_MAX);
  if (!merged->overhead.timed_ps) merged->overhead = part->overhead;
  merged->overhead.run_ns = run_ns;
}

static void add_ranges_and_tree(struct merger *merger, const struct profile *part,
                                struct scratch *scratch) {
  uint32_t *ranges = scratch_allocate(scratch, part->range_count, sizeof *ranges);
  uint32_t *nodes = scratch_allocate(scratch, part->node_count, sizeof *nodes);
  require_memory(ranges && nodes);
  merger->merged->is_tree_regrouped |= part->is_tree_regrouped;
  for (size_t i = 0; i < part->range_count; i++)
    ranges[i] = add_range(merger, part, &part->ranges[i]);
  for (size_t i = 0; i < part->node_count; i++) {
    const struct profile_node *node = &part->nodes[i];
    uint32_t parent = node->parent == PROFILE_NO_PARENT ? node->parent : nodes[node->parent];
    nodes[i] = add_node(merger, node, parent, ranges[node->range]);
  }
  require_room(merger, merge_functions(&merger->functions, part, ranges, scratch));
}

struct merger *merger_new(void) {
  struct merger *merger = allocate(1, sizeof *merger);
  merger->merged = allocate(1, sizeof *merger->merged);
  merger->functions = (struct function_table){.profile = merger->merged, .scratch = &heap};
  return merger;
}

void merger_add(struct merger *merger, const char *path, const struct profile *part,
                struct scratch *scratch) {
  bool is_first = !merger->path;
  merger->path = path;
  rank_list_add(&merger->ranks, path, part);
  coverage_add(&merger->coverage, part);
  add_run(merger->merged, part, is_first);
  add_devices(merger, part);
  add_counters(merger, part, scratch);
  add_ranges_and_tree(merger, part, scratch);
}

struct profile *merger_finish(struct merger *merger) {
  struct profile *merged = merger->merged;
  rank_list_finish(&merger->ranks, merged);
  merged->ranges = allocate(merger->ranges.count, sizeof *merged->ranges);
  for (; merged->range_count < merger->ranges.count; merged->range_count++) {
    struct range_sum *sum = (struct range_sum *)merger->ranges.items + merged->range_count;
    sum->range.time = pool_result(&sum->time);
    for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
      sum->range.peak[kind] = pool_result(&sum->peak[kind]);
    sum->range.across_ranks = rank_totals_result(&sum->ranks);
    merged->ranges[merged->range_count] = sum->range;
  }
  merged->nodes = (struct profile_node *)merger->nodes.items;
  merged->node_count = merger->nodes.count;
  merged->counter_names = (const char **)merger->counters.items;
  merged->counter_count = merger->counters.count;
  merged->gpu.kernels = (struct profile_kernel *)merger->kernels.items;
  merged->gpu.kernel_count = merger->kernels.count;
  if (!profile_add_up_tree(merged))
    fail("the times add up to more than 2^63 ns; merge fewer files");
  require_memory(functions_finish(merged, &heap));
  coverage_finish(&merger->coverage, merged);
  return merged;
}
