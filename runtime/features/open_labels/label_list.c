#include "features/open_labels/label_list.h"

#include "record/tree.h"

struct label_list no_labels;
static _Atomic uint32_t list_count = 1;

uint32_t label_lists_count(void) { return atomic_load(&list_count); }

static struct label_list *new_list(struct label_list *outer, struct label *label) {
  if (LOAD_RELAXED(list_count) > tree_limit.most) {
    limit_reached(&tree_limit);
    return NULL;
  }
  struct label_list *list = record_allocate(NULL, sizeof *list);
  if (!list) return NULL;
  list->outer = outer;
  list->label = label;
  list->index = atomic_fetch_add(&list_count, 1);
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
