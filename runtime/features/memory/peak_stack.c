#include "features/memory/peak_stack.h"

#include "record/slots.h"

enum { FIRST_CAPACITY = 4 };

static bool make_room(struct peak_stack *stack, struct arena *arena) {
  if (stack->count < stack->capacity) return true;
  size_t capacity = max_u64(2 * stack->capacity, FIRST_CAPACITY);
  struct peak *grown = record_allocate(arena, capacity * sizeof *grown);
  if (!grown) return false;
  for (size_t i = 0; i < stack->count; i++) grown[i] = stack->peaks[i];
  SIGNAL_FENCE();
  stack->peaks = grown;
  SIGNAL_FENCE();
  stack->capacity = capacity;
  return true;
}

void peak_stack_add(struct peak_stack *stack, struct peak peak, struct arena *arena) {
  while (stack->count && stack->peaks[stack->count - 1].level <= peak.level) stack->count--;
  if ((stack->count && stack->peaks[stack->count - 1].height >= peak.height) ||
      !make_room(stack, arena))
    return;
  stack->peaks[stack->count] = peak;
  SIGNAL_FENCE();
  stack->count++;
}

void peak_stack_cut(struct peak_stack *stack, uint64_t height) {
  while (stack->count > 1 && stack->peaks[stack->count - 2].height >= height) stack->count--;
  if (stack->count && stack->peaks[stack->count - 1].height > height)
    stack->peaks[stack->count - 1].height = height;
}

int64_t peak_stack_highest(const struct peak_stack *stack, uint64_t height) {
  size_t low = 0, high = stack->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (stack->peaks[middle].height < height)
      low = middle + 1;
    else
      high = middle;
  }
  return low < stack->count ? stack->peaks[low].level : INT64_MIN;
}
