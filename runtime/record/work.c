#include "record/work.h"

#include "record/boundary.h"
#include "record/busy_time.h"
#include "record/control.h"
#include "record/limits.h"

/* Recursion folds the call tree, so a node's ancestors are not always the labels that are open. */
struct label_path {
  const struct label_path *outer;
  struct label *label;
  struct label_path *_Atomic longer[1 << LABEL_TRIE_BITS]; /* a trie of those one label longer */
  struct label_path *_Atomic beside[1 << LABEL_TRIE_BITS];
};

static struct label_path no_labels;
static struct work whole;
static struct work *_Atomic all_works = &whole;

static struct work *work_in(struct work *_Atomic *slot) {
  struct work *work = LOAD_ACQUIRE(*slot), *fresh;
  if (work) return work;
  if (!(fresh = memory_permanent(sizeof *fresh))) {
    limit_reached(LIMIT_MEMORY);
    return NULL;
  }
  fresh->next = LOAD_RELAXED(all_works);
  while (!atomic_compare_exchange_weak(&all_works, &fresh->next, fresh)) {}
  return atomic_compare_exchange_strong(slot, &work, fresh) ? fresh : work;
}

static struct label_path *extend(struct label_path *outer, struct label *label) {
  static _Atomic uint32_t path_count;
  struct label_path *_Atomic *children = outer->longer, *fresh = NULL;
  for (uint64_t bits = label->hash;; bits <<= LABEL_TRIE_BITS) {
    struct label_path *_Atomic *slot = &children[bits >> (64 - LABEL_TRIE_BITS)];
    struct label_path *found = LOAD_ACQUIRE(*slot);
    if (!found) {
      bool is_full = LOAD_RELAXED(path_count) >= MAX_TREE_NODES;
      if (!fresh &&
          (is_full || !work_in(&label->work) || !(fresh = memory_permanent(sizeof *fresh)))) {
        limit_reached(is_full ? LIMIT_TREE_NODES : LIMIT_MEMORY);
        return outer;
      }
      fresh->outer = outer;
      fresh->label = label;
      if (atomic_compare_exchange_strong(slot, &found, fresh)) {
        atomic_fetch_add(&path_count, 1);
        return fresh;
      }
    }
    if (found->label == label) return found;
    children = found->beside;
  }
}

/* Each open range remembers its path, so only those that are new since the last call cost anything.
 */
static struct label_path *open_labels(struct recorder *recorder) {
  struct open_range *range = recorder->top;
  while (range->below && !range->path) range = range->below;
  struct label_path *path = range->below ? range->path : &no_labels;
  while (range != recorder->top) {
    range = range->above;
    range->path = path = range->outer ? path : extend(path, range->stats->label);
  }
  return path;
}

struct work_origin work_origin_here(void) {
  struct work_origin origin = {&no_labels, NULL, control_epoch(), control_is_recording()};
  struct boundary boundary = boundary_visit(STACK_POSITION());
  struct recorder *recorder = boundary.recorder;
  if (recorder && recorder->top != &recorder->bottom)
    origin = (struct work_origin){open_labels(recorder), work_in(&recorder->top->node->work),
                                  recorder->epoch, true};
  boundary_close(boundary);
  return origin;
}

bool work_is_recorded(const struct work_origin *origin) {
  return origin->is_recorded && origin->epoch == control_epoch();
}

static void add(struct work *work, enum work_kind kind, uint64_t amount) {
  if (work) atomic_fetch_add_explicit(&work->amounts[kind], amount, memory_order_relaxed);
}

void work_add(const struct work_origin *origin, enum work_kind kind, uint64_t amount) {
  if (!work_is_recorded(origin)) return;
  for (const struct label_path *path = origin->labels; path->label; path = path->outer)
    add(LOAD_ACQUIRE(path->label->work), kind, amount);
  add(origin->of_node, kind, amount);
  add(&whole, kind, amount);
}

void work_add_busy_time(const struct work_origin *origin, uint32_t device, uint64_t start_ns,
                        uint64_t end_ns) {
  if (!work_is_recorded(origin)) return;
  struct interval interval = {start_ns, end_ns};
  for (const struct label_path *path = origin->labels; path->label; path = path->outer) {
    struct work *work = LOAD_ACQUIRE(path->label->work);
    add(work, WORK_DEVICE_NS, busy_time_add(&work->busy, device, interval));
  }
  /* Time that several nodes share goes to the first, so that the tree adds up to the whole. */
  uint64_t new_time = busy_time_add(&whole.busy, device, interval);
  add(origin->of_node, WORK_DEVICE_NS, new_time);
  add(&whole, WORK_DEVICE_NS, new_time);
}

void work_read(const struct work *work, uint64_t amounts[WORK_KIND_COUNT]) {
  for (int kind = 0; work && kind < WORK_KIND_COUNT; kind++)
    amounts[kind] += LOAD_RELAXED(work->amounts[kind]);
}

const struct work *work_of_whole(void) { return &whole; }

void work_reset(void) {
  for (struct work *work = LOAD_ACQUIRE(all_works); work; work = work->next)
    for (int kind = 0; kind < WORK_KIND_COUNT; kind++) STORE_RELAXED(work->amounts[kind], 0);
}
