/* Gives the highest level of memory since any of a thread's open ranges began, without visiting the
 * ranges above it. A range is known by its height, which rises up the stack. Needs the claim. */
#ifndef PROF_FEATURES_MEMORY_PEAK_STACK_H
#define PROF_FEATURES_MEMORY_PEAK_STACK_H

#include "base/memory.h"

/* A level that was reached inside all the ranges up to a height. */
struct peak {
  uint64_t height;
  int64_t level;
};

/* Starts zeroed. Heights rise along it and levels fall, so it is never longer than the stack. */
struct peak_stack {
  struct peak *peaks;
  size_t count, capacity;
};

void peak_stack_add(struct peak_stack *stack, struct peak peak, struct arena *arena);

/* Call this before a new range begins above `height`, so that no earlier peak counts for it. */
void peak_stack_cut(struct peak_stack *stack, uint64_t height);

/* INT64_MIN if none was added. */
int64_t peak_stack_highest(const struct peak_stack *stack, uint64_t height);

#endif
