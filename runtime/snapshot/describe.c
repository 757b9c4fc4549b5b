/* Makes a profile of a snapshot's sums, while the threads record again. */
#include "base/sort.h"
#include "features/adaptive/adaptive.h"
#include "features/memory/memory.h"
#include "features/work/work.h"
#include "snapshot/sums.h"

/* What an estimate loses in the tree, it loses in its label's row too. */
static bool fit_estimates(struct merger *merger) {
  const uint64_t *excess = estimates_fit_tree(merger->nodes, merger->node_count, merger->scratch);
  for (size_t i = 0; excess && i < merger->node_count; i++) {
    struct tally *tally = &merger->sums[merger->nodes[i].range].tally;
    if (!tally->untimed_count || !excess[i]) continue;
    tally->total -= min_u64(excess[i], tally->total);
    tally->time.sum -= min_u64(excess[i], tally->time.sum);
    tally->time.min = min_u64(tally->time.min, tally->time.sum / max_u64(tally->count, 1));
  }
  return excess;
}

/* Turns ticks into time, and drops the nodes that a reset has left empty. */
static void finish_tree(struct merger *merger, struct clock_rate rate) {
  struct profile_node *nodes = merger->nodes;
  uint32_t *new_index = merger->node_table;
  for (size_t i = 0; i < merger->node_count; i++) new_index[i] = 0;
  for (size_t i = merger->node_count; i-- > 0;) {
    nodes[i].self_ns = clock_to_ns(rate, nodes[i].self_ns);
    new_index[i] |= nodes[i].count || nodes[i].self_ns || nodes[i].counted;
    if (nodes[i].parent != PROFILE_NO_PARENT) new_index[nodes[i].parent] |= new_index[i];
  }
  uint32_t kept = 0;
  for (size_t i = 0; i < merger->node_count; i++) {
    if (!new_index[i]) continue;
    if (nodes[i].parent != PROFILE_NO_PARENT) nodes[i].parent = new_index[nodes[i].parent];
    merger->sums[nodes[i].range].is_in_tree = true;
    merger->sums[nodes[i].range].self_ns += nodes[i].self_ns;
    new_index[i] = kept;
    nodes[kept++] = nodes[i];
  }
  merger->node_count = kept;
}

static int compare_first_entries(uint32_t a, uint32_t b, const void *context) {
  const struct label_sum *sums = context;
  return compare_u64(sums[a].tally.first_entry - 1, sums[b].tally.first_entry - 1);
}

/* Calls that ended before memory was first tracked raised it by nothing. */
static bool describe_peaks(struct merger *merger, struct tally *tally, struct clock_rate rate,
                           struct profile_range *range) {
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
    if (!peaks_are_tracked(kind)) continue;
    if (!tally_peaks(tally)) return false;
    struct series *peaks = &tally->peaks[kind];
    uint64_t measured = series_count(peaks);
    if (measured < tally->count) series_add_zeros(peaks, tally->count - measured, &merger->arena);
    if (!series_describe(peaks, (struct clock_rate){1, 1}, rate, &range->peak[kind],
                         merger->scratch))
      return false;
  }
  return true;
}

static bool describe_range(struct merger *merger, struct label_sum *sum, struct clock_rate rate,
                           struct profile_range *range) {
  struct tally *tally = &sum->tally;
  *range = (struct profile_range){.label = sum->label->text,
                                  .file = sum->label->file,
                                  .line = sum->label->line,
                                  .count = tally->count,
                                  .total_ns = clock_to_ns(rate, tally->total),
                                  .self_ns = sum->self_ns,
                                  .untimed_count = tally->untimed_count,
                                  .recursive_count = tally->recursive_count,
                                  .abandoned_count = tally->abandoned_count,
                                  .open_count = tally->open_count,
                                  .has_work = sum->is_in_tree,
                                  .counted = sum->counted,
                                  .counted_self = sum->counted_self};
  work_read(LOAD_ACQUIRE(sum->label->work), range->work);
  return series_describe(&tally->time, rate, rate, &range->time, merger->scratch) &&
         (!range->has_work || describe_peaks(merger, tally, rate, range));
}

static bool finish_ranges(struct merger *merger, struct clock_rate rate, struct profile *profile) {
  uint32_t *order = scratch_allocate(merger->scratch, merger->label_count, sizeof *order);
  if (!order) return false;
  size_t count = 0;
  for (uint32_t index = 0; index < merger->label_count; index++)
    if (merger->sums[index].tally.count || merger->sums[index].is_in_tree) order[count++] = index;
  sort_indices(order, count, compare_first_entries, merger->sums);

  profile->ranges = scratch_allocate(merger->scratch, count, sizeof *profile->ranges);
  if (!profile->ranges) return false;
  profile->range_count = count;
  uint32_t *range_of_label = scratch_allocate(merger->scratch, merger->label_count, sizeof *order);
  if (!range_of_label) return false;
  for (uint32_t range = 0; range < count; range++) {
    range_of_label[order[range]] = range;
    if (!describe_range(merger, &merger->sums[order[range]], rate, &profile->ranges[range]))
      return false;
  }
  profile->nodes = merger->nodes;
  profile->node_count = merger->node_count;
  for (struct profile_node *node = merger->nodes; node < merger->nodes + merger->node_count; node++)
    node->range = range_of_label[node->range];
  profile_add_up_tree(profile);
  return !merger->threads || thread_lister_finish(merger->threads, range_of_label, rate, profile);
}

bool snapshot_describe(struct merger *merger) {
  struct profile *profile = merger->profile;
  work_read(work_of_whole(), profile->work);
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    profile->tracks_memory[kind] = peaks_are_tracked(kind);
  profile->measures[FIGURE_ALLOCATED] = profile->tracks_memory[MEMORY_DEVICE];
  profile->measures[FIGURE_HOST_ALLOCATED] = profile->tracks_memory[MEMORY_HOST];
  struct clock_rate rate = clock_rate();
  profile->duration_ns = clock_ns_since_start(rate, merger->now);
  if (LOAD_RELAXED(control_mode) & MODE_ADAPTIVE && !fit_estimates(merger)) return false;
  finish_tree(merger, rate);
  return finish_ranges(merger, rate, profile);
}
