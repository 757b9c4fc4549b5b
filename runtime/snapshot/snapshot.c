/* A recorder whose claim was interrupted is read as it stands, so no walk here trusts its length.
 */
#include "snapshot/snapshot.h"

#include "base/clock.h"
#include "features/adaptive/adaptive.h"
#include "features/counters/names.h"
#include "features/memory/memory.h"
#include "features/open_labels/open_labels.h"
#include "features/work/work.h"
#include "record/control.h"
#include "record/slow_path.h"
#include "record/stack.h"
#include "record/suspended.h"
#include "record/tasks.h"
#include "record/threads.h"
#include "snapshot/sums.h"

static struct label_sum *sum_of(struct merger *merger, const struct label *label) {
  if (label->index >= merger->label_count) label = &other_label;
  struct label_sum *sum = &merger->sums[label->index];
  if (!sum->label) tally_start(&sum->tally, &merger->arena);
  sum->label = label;
  return sum;
}

static uint32_t merged_node(struct merger *merger, uint32_t parent, uint32_t label) {
  size_t slot = scramble((uint64_t)parent << 32 | label) >> 32;
  for (;; slot++) {
    uint32_t *entry = &merger->node_table[slot & (merger->node_table_size - 1)];
    if (!*entry) {
      merger->nodes[merger->node_count] = (struct profile_node){.range = label, .parent = parent};
      *entry = (uint32_t)++merger->node_count;
    }
    const struct profile_node *node = &merger->nodes[*entry - 1];
    if (node->parent == parent && node->range == label) return *entry - 1;
  }
}

static void merge_tree(struct merger *merger, struct recorder *recorder, uint64_t now) {
  recorder->tree.root.merged = PROFILE_NO_PARENT;
  for (struct node *node = recorder->tree.root.next;
       node && merger->node_count < merger->node_capacity; node = node->next) {
    const struct label_sum *sum = sum_of(merger, node->label);
    uint64_t self = node->self + (node == recorder->top->node ? now - recorder->last_event : 0);
    node->merged = merged_node(merger, node->parent->merged, sum->label->index);
    merger->nodes[node->merged].count += node->count;
    merger->nodes[node->merged].self_ns += self;
    work_read(LOAD_ACQUIRE(node->work), merger->nodes[node->merged].work);
  }
}

static struct profile_node *merged_of(const struct merger *merger, const struct node *node) {
  return node->label && node->merged < merger->node_count ? &merger->nodes[node->merged] : NULL;
}

static void add_amount(struct merger *merger, amounts *counted, const struct counter_cell *cell) {
  merger->is_out_of_memory |= !amounts_add(counted, merger->profile->counter_count,
                                           cell->key.counter, cell->amount, merger->scratch);
}

/* After the recorder's tree. */
static void merge_counts(struct merger *merger, const struct recorder *recorder) {
  for (const struct counter_cell *cell = recorder->cells.first; cell; cell = cell->next) {
    const struct node *node = cell->key.node;
    if (!cell->amount || cell->key.counter >= merger->profile->counter_count) continue;
    if (node) add_amount(merger, &merger->profile->counted, cell);
    if (node && merged_of(merger, node)) {
      add_amount(merger, &merged_of(merger, node)->counted, cell);
      add_amount(merger, &sum_of(merger, node->label)->counted_self, cell);
    }
    for (const struct label_path *path = cell->key.path; path->label; path = path->outer)
      add_amount(merger, &sum_of(merger, path->label)->counted, cell);
  }
}

/* After the recorder's tree. */
static void merge_untimed_calls(struct merger *merger, const struct sampler *sampler) {
  for (const struct passage *passage = sampler->passages; passage; passage = passage->next) {
    struct label_sum *sum = sum_of(merger, passage->label);
    struct tally *tally = &sum->tally;
    uint64_t count_before = tally->count, time = estimates_add_pending(passage, tally);
    uint64_t count = tally->count - count_before;
    struct profile_node *node = merged_of(merger, passage->node),
                        *parent = merged_of(merger, passage->parent);
    if (!node || (!count && !time)) continue;
    node->count += count;
    node->self_ns += time;
    if (parent) parent->self_ns -= time;
    if (merger->threads)
      thread_lister_add_untimed(merger->threads, sum->label->index, count,
                                passage->is_recursive ? 0 : time);
  }
}

static bool name_counters(struct profile *profile, struct scratch *scratch) {
  profile->counter_count = counters_count();
  profile->counter_names =
      (const char **)scratch_allocate(scratch, profile->counter_count, sizeof(char *));
  for (uint32_t i = 0; profile->counter_names && i < profile->counter_count; i++)
    profile->counter_names[i] = counter_name(i);
  return profile->counter_names;
}

static void merge_range(struct merger *merger, const struct open_range *range, uint64_t end,
                        bool is_suspended) {
  struct label_sum *sum = sum_of(merger, range->stats->label);
  if (is_suspended) {
    suspended_add_to(range, &sum->tally);
  } else {
    stack_add_range(range, &sum->tally, end);
    sum->tally.open_count += range->kind != RANGE_STRETCH;
  }
  if (merger->threads) thread_lister_add_range(merger->threads, sum->label->index, range, end);
}

static void merge_suspended(struct merger *merger, const struct suspended_queue *queue) {
  size_t left = queue->count;
  for (const struct open_range *range = queue->oldest; range && left--; range = range->above)
    merge_range(merger, range, range->suspended_at, true);
}

static void merge_recorder(struct merger *merger, struct recorder *recorder) {
  uint64_t now = max_u64(merger->now, recorder->last_event);
  if (merger->threads) thread_lister_begin(merger->threads, recorder);
  for (const struct label_stats *stats = &recorder->tree.other_stats; stats; stats = stats->next) {
    struct label_sum *sum = sum_of(merger, stats->label);
    tally_merge(&sum->tally, &stats->tally);
    if (merger->threads) thread_lister_add_tally(merger->threads, sum->label->index, &stats->tally);
  }

  uint64_t left = recorder->next_token - recorder->first_token;
  for (const struct open_range *range = recorder->top; range->below && left--; range = range->below)
    merge_range(merger, range, max_u64(now, range->start), false);
  if (recorder->excess_open) {
    struct tally *tally = &sum_of(merger, &other_label)->tally;
    stack_add_excess(recorder, tally, now);
    tally->open_count += recorder->excess_open;
  }
  merge_suspended(merger, &recorder->suspended.on_thread_stack);
  merge_suspended(merger, &recorder->suspended.on_other_stacks);
  merge_tree(merger, recorder, now);
  merge_counts(merger, recorder);
  if (recorder->sampler) merge_untimed_calls(merger, recorder->sampler);
}

static void merge_task(struct open_task task, void *context) {
  struct merger *merger = context;
  struct tally *tally = &sum_of(merger, task.label)->tally;
  tally_add_duration(tally, task.duration, merger->now);
  tally->total += task.uncounted_total;
  tally->open_count++;
}

static bool merge_all(struct merger *merger, enum snapshot_detail detail, struct pause *pause) {
  uint32_t recorder_count = threads_recorder_count();
  for (uint32_t index = 0; index < recorder_count; index++) {
    struct recorder *recorder = threads_recorder_at(index);
    if (!recorder) continue;
    if (control_wait_until_idle(pause, recorder)) peaks_settle_all(recorder);
    stack_settle_bucket(recorder);
    merger->node_capacity += recorder->tree.node_count;
  }
  merger->now = clock_now();
  merger->label_count = labels_count();
  for (merger->node_table_size = 1; merger->node_table_size < 2 * merger->node_capacity;)
    merger->node_table_size *= 2;
  merger->sums = scratch_allocate(merger->scratch, merger->label_count, sizeof *merger->sums);
  merger->nodes = scratch_allocate(merger->scratch, merger->node_capacity, sizeof *merger->nodes);
  merger->node_table = scratch_allocate(merger->scratch, merger->node_table_size, sizeof(uint32_t));
  if (!merger->sums || !merger->nodes || !merger->node_table ||
      !name_counters(merger->profile, merger->scratch))
    return false;
  if (detail == SNAPSHOT_WITH_THREADS &&
      !(merger->threads = thread_lister_new(recorder_count, merger->label_count, merger->scratch)))
    return false;

  for (uint32_t index = 0; index < recorder_count; index++) {
    struct recorder *recorder = threads_recorder_at(index);
    if (recorder && recorder->epoch == control_epoch()) merge_recorder(merger, recorder);
  }
  tasks_visit_open(merger->now, merge_task, merger);
  sum_of(merger, &other_label)->tally.count += boundary_lost_calls();
  return !merger->is_out_of_memory;
}

bool snapshot_take(struct profile *profile, enum snapshot_detail detail, struct scratch *scratch) {
  struct merger merger = {.scratch = scratch, .arena = {.scratch = scratch}, .profile = profile};
  struct pause pause;
  control_pause(&pause);
  bool has_merged = merge_all(&merger, detail, &pause);
  control_resume(&pause);
  return has_merged && snapshot_describe(&merger);
}
