#include "features/open_labels/label_sums.h"

struct list_sum {
  const struct label_list *list; /* NULL while it has no amount */
  amounts amounts;
};

void label_sums_add(struct label_sums *sums, const struct label_list *list, size_t kind,
                    int128 amount) {
  if (!list->label || !amount) return;
  if (!sums->list_count) {
    sums->list_count = label_lists_count();
    sums->of_lists = snapshot_allocate(sums->snapshot, sums->list_count, sizeof *sums->of_lists);
  }
  if (!sums->of_lists || list->index >= sums->list_count) return;
  struct list_sum *sum = &sums->of_lists[list->index];
  sum->list = list;
  sums->snapshot->is_out_of_memory |=
      !amounts_add(&sum->amounts, kind, amount, sums->snapshot->scratch);
}

amounts *label_sums_finish(const struct label_sums *sums) {
  struct snapshot *snapshot = sums->snapshot;
  amounts *totals =
      sums->of_lists ? (amounts *)snapshot_allocate(snapshot, snapshot->label_count, sizeof(void *))
                     : NULL;
  for (uint32_t index = sums->list_count; totals && --index;) {
    struct list_sum own = sums->of_lists[index];
    if (!own.list) continue;
    struct list_sum *outer = &sums->of_lists[own.list->outer->index];
    snapshot->is_out_of_memory |=
        !amounts_add_all(&totals[snapshot_index(snapshot, own.list->label)], own.amounts,
                         snapshot->scratch) ||
        (outer->list && !amounts_add_all(&outer->amounts, own.amounts, snapshot->scratch));
    if (!outer->list) *outer = (struct list_sum){own.list->outer, own.amounts};
  }
  return totals;
}
