/* The labels that are open on a thread, each once. Recursion folds the call tree, so a node's
 * ancestors are not always those. Paths belong to the process, and last for good. */
#ifndef PROF_OPEN_LABELS_OPEN_LABELS_H
#define PROF_OPEN_LABELS_OPEN_LABELS_H

#include "record/recorder.h"

struct label_path {
  const struct label_path *outer;
  struct label *label; /* NULL in the empty path, which ends every other */
  struct label_path *_Atomic longer[1 << LABEL_TRIE_BITS]; /* a trie of those one label longer */
  struct label_path *_Atomic beside[1 << LABEL_TRIE_BITS];
};

extern HIDDEN struct label_path empty_path;

ALWAYS_INLINE bool path_is_known(const struct recorder *recorder, const struct open_range *range) {
  return range->path_token == range->token && range->path_version == recorder->path_version;
}

/* Past a limit it gives `outer`. */
struct label_path *path_extend(struct label_path *outer, struct label *label);

struct label_path *path_find(struct recorder *recorder);

/* Needs the claim. Each open range remembers its path, so only new ranges cost anything. */
ALWAYS_INLINE struct label_path *path_of_open_labels(struct recorder *recorder) {
  return path_is_known(recorder, recorder->top) ? recorder->top->path : path_find(recorder);
}

#endif
