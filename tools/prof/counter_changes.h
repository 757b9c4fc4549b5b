/* The part of a comparison that sets counters side by side. They have no say in the gate. */
#ifndef PROF_TOOL_COUNTER_CHANGES_H
#define PROF_TOOL_COUNTER_CHANGES_H

#include "profile/profile.h"
#include "report/grid.h"

/* Starts as {0}. */
struct counter_changes {
  struct counter_change **changes;
  size_t count;
  void *by_names;
  size_t runs[2];
};

/* The side is 0 for the base, and 1 for the new. */
void counter_changes_add_run(struct counter_changes *changes, int side, const struct profile *run);

struct grid counter_changes_grid(const struct counter_changes *changes);

#endif
