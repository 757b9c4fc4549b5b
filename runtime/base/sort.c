#include "base/sort.h"

struct heap {
  uint32_t *items;
  index_comparison compare;
  const void *context;
};

static bool goes_before(const struct heap *heap, uint32_t a, uint32_t b) {
  int order = heap->compare(a, b, heap->context);
  return order ? order < 0 : a < b;
}

static void sift_down(const struct heap *heap, size_t position, size_t count) {
  uint32_t *items = heap->items, moving = items[position];
  for (size_t child; (child = 2 * position + 1) < count; position = child) {
    if (child + 1 < count && goes_before(heap, items[child], items[child + 1])) child++;
    if (!goes_before(heap, moving, items[child])) break;
    items[position] = items[child];
  }
  items[position] = moving;
}

void sort_indices(uint32_t *indices, size_t count, index_comparison compare, const void *context) {
  const struct heap heap = {indices, compare, context};
  for (size_t i = count / 2; i-- > 0;) sift_down(&heap, i, count);
  while (count > 1) {
    uint32_t last = indices[0];
    indices[0] = indices[--count];
    indices[count] = last;
    sift_down(&heap, 0, count);
  }
}
