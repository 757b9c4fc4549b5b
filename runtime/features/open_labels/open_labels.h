/* The distinct labels that are open on a thread, for figures that add to all of them, such as
 * counts and allocations. The call tree cannot give these: under fibers, overlapping markers and
 * limits, a node's ancestors are not always the open labels. */
#ifndef PROF_FEATURES_OPEN_LABELS_H
#define PROF_FEATURES_OPEN_LABELS_H

#include "features/open_labels/label_list.h"
#include "record/recorder.h"

/* The labels of `begun`, less those of `ended`. That is empty unless a range has ended far below
 * the top of the stack: making the list anew at each such end would take quadratic time. */
struct open_labels {
  struct label_list *begun, *ended;
};

/* These need the claim. Each open range remembers its list, so only new ranges cost anything. */
struct open_labels open_labels(struct recorder *recorder);
struct label_list *open_labels_in_one_list(struct recorder *recorder);

/* Labels of another thread's, for which this one works. They count as open under all its own.
 * Setting them needs the claim, and NULL stands for none. */
void open_labels_inherit(struct recorder *recorder, struct label_list *labels);
struct label_list *open_labels_inherited(const struct recorder *recorder);

#endif
