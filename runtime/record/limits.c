#include "record/limits.h"

#include "base/standard_error.h"

static atomic_bool was_reached;

bool limit_was_reached(void) { return LOAD_RELAXED(was_reached); }

void limit_reached(struct limit *limit) {
  if (!first_time(&limit->has_warned)) return;
  STORE_RELAXED(was_reached, true);
  warn("reached the limit of %d %s, so the excess goes to the (other) row; %s", (int)limit->most,
       limit->what, limit->remedy);
}

void limit_out_of_memory(void) {
  static atomic_bool has_warned;
  if (!first_time(&has_warned)) return;
  STORE_RELAXED(was_reached, true);
  warn("out of memory, so new ranges go to the (other) row; raise the process's memory limit");
}
