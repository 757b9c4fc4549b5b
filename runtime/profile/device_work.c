#include "profile/device_work.h"

#include <string.h>

#include "base/sort.h"

bool launch_shapes_are_equal(const struct launch_shape *a, const struct launch_shape *b) {
  return memcmp(a, b, sizeof *a) == 0;
}

struct device_work *device_work_entry(struct device_work **list, const char *name,
                                      struct scratch *scratch) {
  while (*list && strcmp((*list)->name, name) != 0) list = &(*list)->next;
  size_t size = strlen(name) + 1;
  if (!*list && (*list = scratch_allocate(scratch, 1, sizeof **list + size)))
    (*list)->name = memcpy(*list + 1, name, size);
  return *list;
}

/* A sum stops at the most that a profile may hold. */
static void add(uint64_t *sum, uint64_t amount) { *sum = min_u64(*sum + amount, INT64_MAX); }

bool device_work_add(struct device_work **list, const struct device_work *item,
                     struct scratch *scratch) {
  for (; item; item = item->next) {
    struct device_work *sum = device_work_entry(list, item->name, scratch);
    if (!sum) return false;
    add(&sum->count, item->count);
    add(&sum->total_ns, item->total_ns);
    add(&sum->bytes, item->bytes);
  }
  return true;
}

static int by_time(uint32_t a, uint32_t b, const void *context) {
  const struct device_work *const *items = (const struct device_work *const *)context;
  int order = compare_u64(items[b]->total_ns, items[a]->total_ns);
  return order ? order : strcmp(items[a]->name, items[b]->name);
}

const struct device_work **device_work_by_time(const struct device_work *list,
                                               struct scratch *scratch) {
  uint32_t count = 0;
  for (const struct device_work *each = list; each; each = each->next) count++;
  uint32_t *order = scratch_allocate(scratch, count, sizeof *order);
  const struct device_work **sorted =
      (const struct device_work **)scratch_allocate(scratch, 2 * (size_t)count + 1, sizeof *sorted);
  if (!order || !sorted) return NULL;
  const struct device_work **unsorted = sorted + count + 1;
  for (uint32_t i = 0; i < count; i++, list = list->next) unsorted[order[i] = i] = list;
  sort_indices(order, count, by_time, (const void *)unsorted);
  for (uint32_t i = 0; i < count; i++) sorted[i] = unsorted[order[i]];
  return sorted;
}
