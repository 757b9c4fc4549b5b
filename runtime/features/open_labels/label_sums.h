/* In a snapshot, turns amounts that were filed under lists of labels into each label's total. An
 * amount passes from a list to its outer one, so a deep list costs no more than a short one. */
#ifndef PROF_FEATURES_LABEL_SUMS_H
#define PROF_FEATURES_LABEL_SUMS_H

#include "features/open_labels/label_list.h"
#include "snapshot/snapshot.h"

/* Starts zeroed, except for the snapshot. That fails if memory runs out. */
struct label_sums {
  struct snapshot *snapshot;
  struct list_sum *of_lists;
  uint32_t list_count;
};

/* `kind` tells the amounts apart, as a counter's index does. */
void label_sums_add(struct label_sums *sums, const struct label_list *list, size_t kind,
                    int128 amount);

/* The totals, by snapshot_index. NULL if nothing was added. */
amounts *label_sums_finish(const struct label_sums *sums);

#endif
