#include "record/limits.h"

#include "base/standard_error.h"

static const struct {
  int most;
  const char *what, *remedy;
} limits[LIMIT_COUNT] = {
    [LIMIT_TREE_NODES] = {MAX_TREE_NODES, "call tree nodes on one thread",
                          "mark fewer functions, or use exclude="},
    [LIMIT_RUN_TIME_LABELS] = {MAX_RUN_TIME_LABELS, "labels made at run time",
                               "keep changing values out of labels"},
    [LIMIT_OPEN_MARKERS] = {MAX_OPEN_MARKERS, "markers open on one thread",
                            "look for a begin with no end"},
    [LIMIT_OPEN_TASKS] = {MAX_OPEN_TASKS, "spans and coroutines in progress",
                          "look for ones that never end"},
    [LIMIT_RECORDERS] = {MAX_RECORDERS, "live threads", "profile with fewer threads"},
    [LIMIT_SIGNAL_NESTING] = {MAX_SIGNAL_NESTING, "nested signal handlers with ranges",
                              "take the marks out of the handlers"},
    [LIMIT_TAGS] = {MAX_TAGS, "tags of one label", "round the values in its tags"},
    [LIMIT_COUNTERS] = {MAX_COUNTERS, "counters", "keep changing values out of their names"},
};

static atomic_bool warned[LIMIT_COUNT];

bool limit_was_reached(void) {
  for (int limit = 0; limit < LIMIT_COUNT; limit++)
    if (LOAD_RELAXED(warned[limit])) return true;
  return false;
}

void limit_reached(enum limit limit) {
  if (!first_time(&warned[limit])) return;
  if (limit == LIMIT_MEMORY)
    warn("out of memory, so new ranges go to the (other) row; raise the process's memory limit");
  else
    warn("reached the limit of %d %s, so the excess goes to the (other) row; %s",
         limits[limit].most, limits[limit].what, limits[limit].remedy);
}
