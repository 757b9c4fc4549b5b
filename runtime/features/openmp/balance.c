/* Gives a profile's nodes their time on OpenMP workers, and its balance across threads. */
#include "base/sort.h"
#include "features/openmp/workers.h"
#include "record/observer.h"
#include "snapshot/snapshot.h"

/* What one recorder holds of one of the profile's nodes. */
struct share {
  const struct node *node;
  uint64_t ticks; /* its Self at first, and then its Total */
  struct worker worker;
  /* The opener's own calls are recursive, and so have another node than those of its workers. */
  bool excludes_opener;
};

struct shares {
  struct share *all;
  uint32_t count, room;
  struct share none; /* for a node that a signal handler added too late */
};

extern HIDDEN struct observer openmp_balance_observer;

static uint32_t *index_of(const struct node *node) {
  return SLOT(openmp_balance_observer, PER_NODE, node);
}

static struct share *share_of(struct shares *shares, const struct node *node) {
  uint32_t index = *index_of(node);
  return index < shares->count && shares->all[index].node == node ? &shares->all[index]
                                                                  : &shares->none;
}

static void add_open_range(const struct open_range *range, uint64_t end, bool is_suspended,
                           void *shares) {
  if (is_suspended) return;
  share_of(shares, range->node)->ticks += range_elapsed(range, end);
  share_of(shares, range->below->node)->ticks -= range_elapsed(range, end);
}

/* A graft's Self is the negative of its children's totals, so nothing adds up past it. */
static void add_recorder(struct shares *shares, const struct recorder *recorder, uint64_t now) {
  uint32_t first = shares->count;
  for (const struct node *node = recorder->tree.root->next; node && shares->count < shares->room;
       node = node->next) {
    *index_of(node) = shares->count;
    shares->all[shares->count++] = (struct share){.node = node, .ticks = node->self};
  }
  recorder_visit_ranges(recorder, now, add_open_range, shares);
  for (uint32_t i = shares->count; i-- > first;)
    share_of(shares, shares->all[i].node->parent)->ticks += shares->all[i].ticks;

  for (const struct graft *graft = workers_grafts(recorder); graft; graft = graft->next)
    if (node_is_hidden(graft->node)) share_of(shares, graft->node)->worker = graft->worker;
  for (struct share *share = shares->all + first; share < shares->all + shares->count; share++) {
    const struct node *node = share->node;
    if (node_is_hidden(node)) continue;
    const struct share *parent = share_of(shares, node->parent);
    share->worker = parent->worker;
    share->excludes_opener =
        parent->excludes_opener || (node_is_hidden(node->parent) && node->outer);
  }
}

static int by_node_and_worker(uint32_t a, uint32_t b, const void *context) {
  const struct share *all = context;
  int order = compare_u64(all[a].node->merged, all[b].node->merged);
  return order ? order : compare_u64(all[a].worker.id, all[b].worker.id);
}

/* Takes the shares of one node, in order of worker. */
static void describe_node(struct snapshot *snapshot, const struct share *all, const uint32_t *order,
                          uint32_t count) {
  if (!all[order[count - 1]].worker.id) return;
  struct profile_node *node = snapshot_node(snapshot, all[order[0]].node);
  uint64_t entered = 0, threads = 0, least = UINT64_MAX, most = 0, sum = 0, on_workers = 0, own = 0;
  for (uint32_t i = 0; i < count; i++) {
    const struct share *share = &all[order[i]];
    if (share->worker.id)
      threads = max_u64(threads, share->worker.team_size - share->excludes_opener);
    if (node_is_hidden(share->node->parent)) on_workers += share->ticks;
    own += share->ticks;
    if (i + 1 < count && all[order[i + 1]].worker.id == share->worker.id) continue;
    entered++;
    least = min_u64(least, own);
    most = max_u64(most, own);
    sum += own;
    own = 0;
  }
  threads = max_u64(threads, entered);
  if (node->parent != PROFILE_NO_PARENT) node->worker_ns = clock_to_ns(snapshot->rate, on_workers);
  if (threads < 2) return;
  node->across_threads = (struct across_threads){
      threads, entered < threads ? 0 : clock_to_ns(snapshot->rate, least),
      clock_mean_ns(snapshot->rate, sum, threads), clock_to_ns(snapshot->rate, most)};
}

/* Whether it adds to its node of the profile, and not as a part of its parent's share. */
static bool counts(const struct snapshot *snapshot, const struct share *share) {
  const struct node *node = share->node;
  return snapshot_node(snapshot, node) && node->merged != node->parent->merged &&
         (node->count || share->ticks) && share->ticks <= INT64_MAX;
}

static void collect(struct snapshot *snapshot) {
  struct shares shares = {0};
  bool has_workers = false;
  for (struct recorder **each = snapshot->recorders; *each; each++) {
    has_workers |= workers_grafts(*each) != NULL;
    shares.room += (uint32_t)(*each)->tree.node_count;
  }
  if (!has_workers) return;
  shares.all = snapshot_allocate(snapshot, shares.room, sizeof *shares.all);
  uint32_t *order = snapshot_allocate(snapshot, shares.room, sizeof *order), count = 0;
  if (!shares.all || !order) return;
  for (struct recorder **each = snapshot->recorders; *each; each++)
    add_recorder(&shares, *each, snapshot->now);
  for (uint32_t i = 0; i < shares.count; i++)
    if (counts(snapshot, &shares.all[i])) order[count++] = i;
  sort_indices(order, count, by_node_and_worker, shares.all);
  for (uint32_t first = 0, end = 0; first < count; first = end) {
    uint32_t node = shares.all[order[first]].node->merged;
    while (end < count && shares.all[order[end]].node->merged == node) end++;
    describe_node(snapshot, shares.all, order + first, end - first);
  }
}

struct observer openmp_balance_observer = {.slot_sizes = {[PER_NODE] = sizeof(uint32_t)},
                                           .collect = collect};
