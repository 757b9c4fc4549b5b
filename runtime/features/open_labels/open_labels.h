/* The distinct labels that are open on a thread, for figures that add to all of them, such as
 * counts and allocations. The call tree cannot give these: under fibers, overlapping markers and
 * limits, a node's ancestors are not always the open labels. */
#ifndef PROF_FEATURES_OPEN_LABELS_H
#define PROF_FEATURES_OPEN_LABELS_H

#include "record/recorder.h"

/* A list of labels, innermost first. Lists belong to the process, and last for good. */
struct label_list {
  const struct label_list *outer;
  struct label *label; /* NULL in the empty list, which ends every other */
  /* The lists that extend this one by a label form a hash trie. `longer` holds the roots of that
   * trie, and `beside` this list's children in the trie of `outer`. */
  struct label_list *_Atomic longer[1 << LABEL_TRIE_BITS], *_Atomic beside[1 << LABEL_TRIE_BITS];
};

extern HIDDEN struct label_list no_labels;

/* Finds or makes the list of `label` inside `outer`. Past a limit it gives `outer`. */
struct label_list *label_list_extend(struct label_list *outer, struct label *label);

/* Needs the claim. Each open range remembers its list, so only new ranges cost anything. */
struct label_list *open_labels(struct recorder *recorder);

/* Labels of another thread's, for which this one works. They count as open under all its own.
 * Setting them needs the claim, and NULL stands for none. */
void open_labels_inherit(struct recorder *recorder, struct label_list *labels);
struct label_list *open_labels_inherited(const struct recorder *recorder);

#endif
