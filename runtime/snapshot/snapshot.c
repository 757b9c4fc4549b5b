#include "snapshot/snapshot.h"

#include "base/sort.h"
#include "base/system.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/slow_path.h"
#include "record/stack.h"
#include "record/suspended.h"
#include "record/tasks.h"
#include "snapshot/thread_rows.h"

struct merger {
  struct snapshot snapshot;
  struct thread_lister *threads; /* may be NULL */
  size_t node_capacity;
  uint32_t *node_table; /* a hash table by parent and label, of indices plus 1 */
  size_t node_table_size;
};

void *snapshot_allocate(struct snapshot *snapshot, size_t count, size_t size) {
  void *memory = scratch_allocate(snapshot->scratch, count, size);
  snapshot->is_out_of_memory |= !memory;
  return memory;
}

uint32_t snapshot_index(struct snapshot *snapshot, const struct label *label) {
  if (label->index >= snapshot->label_count) label = other_label;
  struct label_sum *sum = &snapshot->sums[label->index];
  if (!sum->label) totals_start(&sum->totals, &snapshot->arena);
  sum->label = label;
  return label->index;
}

static struct totals *totals_of(struct snapshot *snapshot, const struct label *label) {
  return &snapshot->sums[snapshot_index(snapshot, label)].totals;
}

static uint32_t merged_node(struct merger *merger, uint32_t parent, uint32_t label) {
  struct profile *profile = merger->snapshot.profile;
  for (size_t hash = hash_mix((uint64_t)parent << 32 | label) >> 32;; hash++) {
    uint32_t *entry = &merger->node_table[hash & (merger->node_table_size - 1)];
    if (!*entry) {
      profile->nodes[profile->node_count] = (struct profile_node){.range = label, .parent = parent};
      *entry = (uint32_t)++profile->node_count;
    }
    const struct profile_node *node = &profile->nodes[*entry - 1];
    if (node->parent == parent && node->range == label) return *entry - 1;
  }
}

static void merge_tree(struct merger *merger, const struct tree *tree) {
  struct profile *profile = merger->snapshot.profile;
  profile->is_tree_regrouped |= tree->folding.has_regrouped;
  tree->root->merged = PROFILE_NO_PARENT;
  for (struct node *node = tree->root->next; node && profile->node_count < merger->node_capacity;
       node = node->next) {
    node->merged = node->parent->merged;
    if (node_is_hidden(node)) continue;
    if (node_is_self_call(node))
      profile->nodes[node->merged].self_calls += node->count;
    else
      node->merged =
          merged_node(merger, node->merged, snapshot_index(&merger->snapshot, node->label));
    profile->nodes[node->merged].count += node->count;
    profile->nodes[node->merged].self_ns += node->self;
  }
}

/* Subtracting this profile from a later one needs to know which durations are not final. */
static void note_open_call(struct snapshot *snapshot, uint32_t label, struct profile_node *node,
                           uint64_t ticks) {
  if (snapshot->profile->moment != PROFILE_WHILE_RUNNING) return;
  struct open_call **calls = &snapshot->profile->ranges[label].open_calls;
  struct open_call *call = snapshot_allocate(snapshot, 1, sizeof *call);
  if (!call) return;
  *call = (struct open_call){clock_to_ns(snapshot->rate, ticks), *calls};
  *calls = call;
  if (node) node->open_count++;
}

static void merge_open_range(const struct open_range *range, uint64_t end, bool is_suspended,
                             void *context) {
  struct merger *merger = context;
  uint32_t label = snapshot_index(&merger->snapshot, range->stats->label);
  struct totals *totals = &merger->snapshot.sums[label].totals;
  if (merger->threads) thread_lister_add_range(merger->threads, label, range, end);
  if (is_suspended) {
    suspended_add_to(range, totals);
    return;
  }
  range_add_to(range, totals, end);
  totals->open_count += range->kind != RANGE_COROUTINE;
  struct profile_node *node = snapshot_node(&merger->snapshot, range->node),
                      *below = snapshot_node(&merger->snapshot, range->below->node);
  if (node) node->self_ns += range_elapsed(range, end);
  if (below && !node_is_hidden(range->below->node)) below->self_ns -= range_elapsed(range, end);
  if (range->kind != RANGE_COROUTINE)
    note_open_call(&merger->snapshot, label, node, range_elapsed(range, end));
}

static void merge_recorder(struct merger *merger, struct recorder *recorder) {
  struct snapshot *snapshot = &merger->snapshot;
  recorder_flush_bucket(recorder);
  if (merger->threads) thread_lister_begin(merger->threads, recorder);
  for (const struct label_stats *stats = recorder->tree.other_stats; stats; stats = stats->next) {
    totals_merge(totals_of(snapshot, stats->label), &stats->totals);
    if (merger->threads)
      thread_lister_add_totals(merger->threads, snapshot_index(snapshot, stats->label),
                               &stats->totals);
  }
  merge_tree(merger, &recorder->tree);
  recorder_visit_ranges(recorder, snapshot->now, merge_open_range, merger);
  if (recorder->excess_open)
    stack_add_excess(recorder, totals_of(snapshot, other_label), snapshot->now);
  totals_of(snapshot, other_label)->open_count += recorder->excess_open;
}

static void merge_task(const struct task *task, uint64_t duration, void *context) {
  struct snapshot *snapshot = context;
  struct totals *totals = totals_of(snapshot, task->label);
  totals_add_duration(totals, duration, snapshot->now);
  if (task->kind == TASK_SPAN) totals->total += duration;
  totals->open_count++;
  note_open_call(snapshot, snapshot_index(snapshot, task->label), NULL, duration);
}

static bool merge_all(struct merger *merger, enum snapshot_detail detail, struct pause *pause) {
  struct snapshot *snapshot = &merger->snapshot;
  struct profile *profile = snapshot->profile;
  uint32_t most_recorders = recorders_count(), count = 0;
  if (!(snapshot->recorders =
            (struct recorder **)snapshot_allocate(snapshot, most_recorders + 1, sizeof(void *))))
    return false;
  FOR_EACH_RECORDER (recorder) {
    control_wait_until_idle(pause, recorder);
    if (count == most_recorders || recorder->epoch != control_epoch()) continue;
    snapshot->recorders[count++] = recorder;
    merger->node_capacity += recorder->tree.node_count;
  }
  snapshot->now = clock_now();
  snapshot->rate = clock_rate();
  snapshot->label_count = labels_count();
  for (merger->node_table_size = 1; merger->node_table_size < 2 * merger->node_capacity;)
    merger->node_table_size *= 2;
  snapshot->sums = snapshot_allocate(snapshot, snapshot->label_count, sizeof *snapshot->sums);
  profile->ranges = snapshot_allocate(snapshot, snapshot->label_count, sizeof *profile->ranges);
  profile->nodes = snapshot_allocate(snapshot, merger->node_capacity, sizeof *profile->nodes);
  merger->node_table = snapshot_allocate(snapshot, merger->node_table_size, sizeof(uint32_t));
  if (snapshot->is_out_of_memory ||
      (detail == SNAPSHOT_WITH_THREADS &&
       !(merger->threads = thread_lister_new(count, snapshot->label_count, snapshot->scratch))))
    return false;

  for (uint32_t i = 0; i < count; i++) merge_recorder(merger, snapshot->recorders[i]);
  tasks_visit_open(snapshot->now, merge_task, snapshot);
  totals_of(snapshot, other_label)->count += slow_path_lost_calls();
  NOTIFY(collect, snapshot);
  profile->run.resets = control_epoch();
  return !snapshot->is_out_of_memory;
}

/* Turns ticks into time, and drops the nodes that a reset has left empty. */
static void finish_tree(struct merger *merger) {
  struct profile *profile = merger->snapshot.profile;
  struct profile_node *nodes = profile->nodes;
  uint32_t *new_index = merger->node_table, kept = 0;
  for (size_t i = 0; i < profile->node_count; i++) new_index[i] = 0;
  for (size_t i = profile->node_count; i-- > 0;) {
    /* It is below 0 only where the counters of two cores disagree, or a signal cut an end short. */
    nodes[i].self_ns =
        nodes[i].self_ns > INT64_MAX ? 0 : clock_to_ns(merger->snapshot.rate, nodes[i].self_ns);
    new_index[i] |= nodes[i].count || nodes[i].self_ns || nodes[i].counted;
    if (nodes[i].parent != PROFILE_NO_PARENT) new_index[nodes[i].parent] |= new_index[i];
  }
  for (size_t i = 0; i < profile->node_count; i++) {
    if (!new_index[i]) continue;
    if (nodes[i].parent != PROFILE_NO_PARENT) nodes[i].parent = new_index[nodes[i].parent];
    profile->ranges[nodes[i].range].is_in_tree = true;
    profile->ranges[nodes[i].range].self_ns += nodes[i].self_ns;
    nodes[new_index[i] = kept++] = nodes[i];
  }
  profile->node_count = kept;
}

static bool describe_range(struct snapshot *snapshot, const struct label_sum *sum,
                           struct profile_range *range) {
  range->label = sum->label->text;
  range->file = sum->label->file;
  range->line = sum->label->line;
  range->count = sum->totals.count;
  range->total_ns = clock_to_ns(snapshot->rate, sum->totals.total);
  range->recursive_count = sum->totals.recursive_count;
  range->abandoned_count = sum->totals.abandoned_count;
  range->open_count = sum->totals.open_count;
  return series_describe(&sum->totals.time, snapshot->rate, snapshot->rate, &range->time,
                         snapshot->scratch);
}

static int by_first_entry(uint32_t a, uint32_t b, const void *context) {
  const struct label_sum *sums = context;
  return compare_u64(sums[a].totals.first_entry - 1, sums[b].totals.first_entry - 1);
}

/* Moves the ranges that are in use to the front, in order of first entry. */
static bool finish_ranges(struct merger *merger) {
  struct snapshot *snapshot = &merger->snapshot;
  struct profile *profile = snapshot->profile;
  struct profile_range *ranges = profile->ranges;
  uint32_t *order = snapshot_allocate(snapshot, snapshot->label_count, sizeof *order);
  uint32_t *range_of_label = snapshot_allocate(snapshot, snapshot->label_count, sizeof *order);
  if (snapshot->is_out_of_memory) return false;
  for (uint32_t label = 0; label < snapshot->label_count; label++) {
    if (!snapshot->sums[label].totals.count && !ranges[label].is_in_tree) continue;
    if (!describe_range(snapshot, &snapshot->sums[label], &ranges[label])) return false;
    order[profile->range_count++] = label;
  }
  sort_indices(order, profile->range_count, by_first_entry, snapshot->sums);
  for (uint32_t place = 0; place < profile->range_count; place++) {
    range_of_label[order[place]] = place;
    /* The ranges are permuted in place. One that stood before `place` has been swapped away, and
     * `order` says where to. */
    while (order[place] < place) order[place] = order[order[place]];
    struct profile_range displaced = ranges[place];
    ranges[place] = ranges[order[place]];
    ranges[order[place]] = displaced;
  }
  for (size_t i = 0; i < profile->node_count; i++)
    profile->nodes[i].range = range_of_label[profile->nodes[i].range];
  profile_add_up_tree(profile);
  profile_add_up_self_device(profile);
  return !merger->threads ||
         thread_lister_finish(merger->threads, range_of_label, snapshot->rate, profile);
}

bool snapshot_take(struct profile *profile, enum snapshot_detail detail, struct scratch *scratch) {
  struct merger merger = {.snapshot = {profile, scratch, .arena = {.scratch = scratch}}};
  /* Before the pause, which makes threads wait. */
  if (detail == SNAPSHOT_WITH_THREADS)
    profile->has_times_blocked = system_times_blocked(&profile->times_blocked);
  struct pause pause;
  control_pause(&pause);
  bool has_merged = merge_all(&merger, detail, &pause);
  control_resume(&pause);
  if (!has_merged) return false;
  profile->duration_ns = clock_ns_since_start(merger.snapshot.rate, merger.snapshot.now);
  if (detail == SNAPSHOT_WITH_THREADS)
    profile->stalled_ns = system_stalled_ns(profile->duration_ns);
  finish_tree(&merger);
  return finish_ranges(&merger);
}
