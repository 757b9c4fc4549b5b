#include "features/open_labels/open_labels.h"

#include "record/observer.h"

/* A range's cached list. It is valid while the other fields match the range and its recorder. */
struct cached_list {
  struct label_list *list;
  const struct label_stats *stats;
  uint64_t token, stack_version;
};

struct observer open_labels_observer = {.slot_sizes = {[PER_RANGE] = sizeof(struct cached_list)}};
struct label_list no_labels;

static struct label_list *new_list(const struct label_list *outer, struct label *label) {
  static _Atomic uint32_t count;
  if (LOAD_RELAXED(count) >= tree_limit.most) {
    limit_reached(&tree_limit);
    return NULL;
  }
  struct label_list *list = record_allocate(NULL, sizeof *list);
  if (!list) return NULL;
  list->outer = outer;
  list->label = label;
  count++;
  return list;
}

struct label_list *label_list_extend(struct label_list *outer, struct label *label) {
  struct label_list *_Atomic *children = outer->longer, *fresh = NULL;
  for (uint64_t bits = label->hash;; bits <<= LABEL_TRIE_BITS) {
    struct label_list *_Atomic *link = &children[bits >> (64 - LABEL_TRIE_BITS)];
    struct label_list *found = LOAD_ACQUIRE(*link);
    if (UNLIKELY(!found)) {
      if (!fresh && !(fresh = new_list(outer, label))) return outer;
      if (atomic_compare_exchange_strong(link, &found, fresh)) return fresh;
    }
    if (found->label == label) return found;
    children = found->beside;
  }
}

/* The slot of the stack's sentinel holds the inherited list. */
static struct label_list **inherited_by(const struct recorder *recorder) {
  return &((struct cached_list *)SLOT(open_labels_observer, PER_RANGE, recorder->bottom))->list;
}

void open_labels_inherit(struct recorder *recorder, struct label_list *labels) {
  *inherited_by(recorder) = labels;
  recorder->stack_version++;
}

struct label_list *open_labels_inherited(const struct recorder *recorder) {
  return *inherited_by(recorder) ? *inherited_by(recorder) : &no_labels;
}

static bool holds(const struct label_list *list, const struct label *label) {
  while (list->label && list->label != label) list = list->outer;
  return list->label;
}

/* NULL if it is not known. */
static struct label_list *list_of(const struct recorder *recorder, const struct open_range *range) {
  const struct cached_list *cached = SLOT(open_labels_observer, PER_RANGE, range);
  if (!range->below) return open_labels_inherited(recorder);
  return cached->token == range->token && cached->stats == range->stats &&
                 cached->stack_version == recorder->stack_version
             ? cached->list
             : NULL;
}

struct label_list *open_labels(struct recorder *recorder) {
  struct open_range *range = recorder->top;
  struct label_list *list;
  while (!(list = list_of(recorder, range))) range = range->below;
  while (range != recorder->top) {
    range = range->above;
    if (!range->outer && !holds(open_labels_inherited(recorder), range->stats->label))
      list = label_list_extend(list, range->stats->label);
    struct cached_list *cached = SLOT(open_labels_observer, PER_RANGE, range);
    cached->list = list;
    SIGNAL_FENCE();
    *cached = (struct cached_list){list, range->stats, range->token, recorder->stack_version};
  }
  return list;
}
