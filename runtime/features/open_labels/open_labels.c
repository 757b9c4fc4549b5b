#include "features/open_labels/open_labels.h"

#include <errno.h>

#include "record/limits.h"

struct label_path empty_path;
static _Atomic uint32_t path_count;

static NEVER_INLINE struct label_path *new_path(const struct label_path *outer,
                                                struct label *label) {
  int saved_errno = errno;
  bool is_full = LOAD_RELAXED(path_count) >= MAX_TREE_NODES;
  struct label_path *path = is_full ? NULL : memory_permanent(sizeof *path);
  errno = saved_errno;
  if (!path) {
    limit_reached(is_full ? LIMIT_TREE_NODES : LIMIT_MEMORY);
    return NULL;
  }
  path->outer = outer;
  path->label = label;
  atomic_fetch_add(&path_count, 1);
  return path;
}

struct label_path *path_extend(struct label_path *outer, struct label *label) {
  struct label_path *_Atomic *children = outer->longer, *fresh = NULL;
  for (uint64_t bits = label->hash;; bits <<= LABEL_TRIE_BITS) {
    struct label_path *_Atomic *slot = &children[bits >> (64 - LABEL_TRIE_BITS)];
    struct label_path *found = LOAD_ACQUIRE(*slot);
    if (UNLIKELY(!found)) {
      if (!fresh && !(fresh = new_path(outer, label))) return outer;
      if (atomic_compare_exchange_strong(slot, &found, fresh)) return fresh;
    }
    if (found->label == label) return found;
    children = found->beside;
  }
}

static void remember(const struct recorder *recorder, struct open_range *range,
                     struct label_path *path) {
  range->path = path;
  range->path_version = recorder->path_version;
  SIGNAL_FENCE();
  range->path_token = range->token;
}

struct label_path *path_find(struct recorder *recorder) {
  struct open_range *range = recorder->top;
  while (range->below && !path_is_known(recorder, range)) range = range->below;
  if (!range->below) remember(recorder, range, &empty_path);
  struct label_path *path = range->path;
  while (range != recorder->top) {
    range = range->above;
    if (!range->outer) path = path_extend(path, range->stats->label);
    remember(recorder, range, path);
  }
  return path;
}
