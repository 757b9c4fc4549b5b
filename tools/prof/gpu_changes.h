/* The part of a comparison that sets the devices' times side by side. With PROF_SYNC=none a slower
 * kernel shows in them, and not in its range's Total. They have no say in the gate. */
#ifndef PROF_TOOL_GPU_CHANGES_H
#define PROF_TOOL_GPU_CHANGES_H

#include "profile/profile.h"
#include "report/grid.h"

enum { GPU_CHANGE_FIGURES = 3 };

/* Starts as {0}. */
struct gpu_changes {
  struct gpu_change *changes;
  size_t count;
  struct index_entry *by_label;
  struct gpu_coverage {
    size_t runs; /* that measured the figure */
    char mark;   /* + or ~ if some run's is not exact */
  } coverage[GPU_CHANGE_FIGURES][2];
};

/* Gives a row to each label that launched something. It comes before any gpu_changes_add_run. */
void gpu_changes_add_labels(struct gpu_changes *changes, const struct profile *run);

/* The side is 0 for the base, and 1 for the new. */
void gpu_changes_add_run(struct gpu_changes *changes, int side, const struct profile *run);

struct grid gpu_changes_grid(const struct gpu_changes *changes);

#endif
