/* Lists of labels, innermost first, which share their outer parts. They belong to the process, and
 * last for good. Lock-free, so safe on any thread. */
#ifndef PROF_FEATURES_LABEL_LIST_H
#define PROF_FEATURES_LABEL_LIST_H

#include "record/labels.h"

struct label_list {
  struct label_list *outer;
  struct label *label;       /* NULL in the empty list, which ends every other */
  uint32_t index;            /* above that of `outer`, and below label_lists_count() */
  struct work *_Atomic work; /* see features/work */
  /* The lists that extend this one by a label form a hash trie. `longer` holds the roots of that
   * trie, and `beside` this list's children in the trie of `outer`. */
  struct label_list *_Atomic longer[1 << LABEL_TRIE_BITS], *_Atomic beside[1 << LABEL_TRIE_BITS];
};

extern HIDDEN struct label_list no_labels;

/* Finds or makes the list of `label` inside `outer`. Past a limit it gives `outer`. */
struct label_list *label_list_extend(struct label_list *outer, struct label *label);

uint32_t label_lists_count(void);

#endif
