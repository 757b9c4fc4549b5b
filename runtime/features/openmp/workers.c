#include "features/openmp/workers.h"

#include "record/observer.h"
#include "record/slow_path.h"
#include "record/stack.h"

/* A recorder's slot. */
struct thread_state {
  struct worker worker;
  struct graft *list, *trie;
};

extern HIDDEN struct observer openmp_workers_observer;

static struct thread_state *state_of(const struct recorder *recorder) {
  return SLOT(openmp_workers_observer, PER_RECORDER, recorder);
}

const struct graft *workers_grafts(const struct recorder *recorder) {
  return state_of(recorder)->list;
}

static uint64_t hash_join(uint64_t first, uint64_t second) {
  return hash_scatter(hash_scatter(first) + second);
}

struct opener workers_describe_opener(void) {
  struct opener opener = {0};
  struct slow_path path = slow_path_visit(STACK_POSITION());
  struct recorder *recorder = path.recorder;
  if (recorder) {
    opener = (struct opener){recorder->top->node, 0, open_labels_in_one_list(recorder),
                             recorder->epoch, state_of(recorder)->worker.id};
    for (const struct node *node = opener.node; node->label; node = node->parent)
      opener.path_hash = hash_join(opener.path_hash, node->label->hash);
  }
  slow_path_leave(path);
  return opener;
}

/* Finds or makes the nodes of another tree's path. NULL if memory ran out. */
static struct node *copy_path(struct tree *tree, const struct node *end) {
  struct scratch scratch = {0};
  uint32_t depth = end ? end->depth : 0;
  struct label **labels = (struct label **)scratch_allocate(&scratch, depth + 1, sizeof(void *));
  struct node *copy = labels ? tree->root : NULL;
  for (uint32_t i = depth; copy && i-- > 0; end = end->parent) labels[i] = end->label;
  for (uint32_t i = 0; copy && i < depth; i++) copy = tree_edge(tree, copy, labels[i]).node;
  scratch_free(&scratch);
  return copy;
}

/* Past a limit it gives the tree's root. */
static struct node *graft_for(struct recorder *recorder, const struct opener *opener) {
  struct thread_state *state = state_of(recorder);
  if (!state->worker.id) return recorder->tree.root;
  uint64_t key = hash_join(hash_join(opener->path_hash, state->worker.id), state->worker.team_size);
  struct graft **link = &state->trie;
  for (uint64_t bits = key; *link; link = &(*link)->children[bits >> 63], bits <<= 1)
    if ((*link)->key == key) return (*link)->node;

  struct node *end = copy_path(&recorder->tree, opener->node);
  struct label *label = end ? label_hidden(key) : NULL;
  struct graft *graft = label ? record_allocate(&recorder->arena, sizeof *graft) : NULL;
  if (!graft) return recorder->tree.root;
  struct node *node = tree_edge(&recorder->tree, end, label).node;
  if (node->label != label) node = recorder->tree.root;
  *graft = (struct graft){key, node, state->worker, .next = state->list};
  SIGNAL_FENCE();
  *link = state->list = graft;
  return node;
}

static const struct opener outside_ranges;

static void move_under(struct recorder *recorder, const struct opener *opener) {
  open_labels_inherit(recorder, opener->labels);
  stack_move_to(recorder, graft_for(recorder, opener));
}

/* This is done while recording is off too, since it may come on inside the region. */
void workers_join(const struct opener *opener, struct member member) {
  struct slow_path path = slow_path_attach(STACK_POSITION());
  if (path.recorder) {
    uint64_t id = hash_join(opener->worker_id, (uint64_t)member.level << 32 | member.number);
    state_of(path.recorder)->worker = (struct worker){id | 1, member.team_size};
    move_under(path.recorder, opener->epoch == path.recorder->epoch ? opener : &outside_ranges);
  }
  slow_path_leave(path);
}

/* A reset forgets the opener's ranges. */
static void cleared(struct recorder *recorder) {
  if (recorder->bottom->node != recorder->tree.root) move_under(recorder, &outside_ranges);
}

static void thread_finished(struct recorder *recorder) {
  state_of(recorder)->worker = (struct worker){0};
  cleared(recorder);
}

static void after_fork(void) {
  if (this_thread && this_thread != &no_recorder)
    state_of(this_thread)->worker = (struct worker){0};
}

struct observer openmp_workers_observer = {
    .slot_sizes = {[PER_RECORDER] = sizeof(struct thread_state)},
    .after_fork = after_fork,
    .thread_finished = thread_finished,
    .cleared = cleared,
};
