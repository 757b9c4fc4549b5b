/* Chooses the branches of a tree that matter enough to have a row. The rest may be folded. */
#ifndef PROF_REPORT_FOLDING_H
#define PROF_REPORT_FOLDING_H

#include "base/memory.h"
#include "profile/view.h"
#include "report/style.h"

/* A node or a frame. */
struct branch {
  uint32_t parent; /* a lower index, or PROFILE_NO_PARENT */
  struct view_marks view;
  const struct profile_node *node; /* with its exact figures; may be NULL */
  uint64_t sampled_self_ns;
  uint64_t count, total_ns; /* what its row shows, and a folded row adds up */
  uint64_t worker_ns;       /* the part of total_ns that its parent's leaves out */
  bool matters;             /* the result */
};

/* False if memory ran out. */
bool folding_choose(struct branch *branches, uint32_t count, const struct report_style *style,
                    struct scratch *scratch);

#endif
