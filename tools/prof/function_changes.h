/* The part of a comparison that sets functions side by side. They have no say in the gate. */
#ifndef PROF_TOOL_FUNCTION_CHANGES_H
#define PROF_TOOL_FUNCTION_CHANGES_H

#include "profile/profile.h"
#include "report/grid.h"

/* Starts as {0}. */
struct function_changes {
  struct function_change **changes;
  size_t count;
  void *by_name;
  size_t sampled_runs[2], counted_runs[2];
  double threshold; /* the largest p-value that is significant */
};

/* The side is 0 for the base, and 1 for the new. */
void function_changes_add_run(struct function_changes *changes, int side,
                              const struct profile *run);

/* After all the runs: orders the functions by how much they changed, and tests the changes. */
void function_changes_judge(struct function_changes *changes, double alpha);

/* Of those that changed most. */
struct grid function_changes_grid(const struct function_changes *changes);

#endif
