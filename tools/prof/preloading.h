/* Makes the programs that prof run starts load the runtime, with no rebuild: to sample themselves,
 * to record their NVTX or Kokkos ranges, or to follow their heap. */
#ifndef PROF_TOOL_PRELOADING_H
#define PROF_TOOL_PRELOADING_H

#include <stdbool.h>

/* Starts as {0}. */
struct preloading {
  bool samples, has_nvtx, has_kokkos, has_heap;
  const char *rate; /* may be NULL */
};

/* Rows for a table of long options. */
#define PRELOADING_OPTIONS                                                                         \
  {"sample", optional_argument, NULL, 's'}, {"nvtx", no_argument, NULL, 'N'},                      \
      {"kokkos", no_argument, NULL, 'K'}, {"heap", no_argument, NULL, 'H'}

/* It ignores any other option. */
void preloading_take_option(struct preloading *preloading, int option);

static inline bool preloading_is_on(const struct preloading *preloading) {
  return preloading->samples || preloading->has_nvtx || preloading->has_kokkos ||
         preloading->has_heap;
}

/* Sets the environment, or fails. */
void preloading_start(const struct preloading *preloading);

/* After a run that saved into `parts`: removes what the modules left there and, if `explains`,
 * warns of each option that found no marks. */
void preloading_check_marks(const struct preloading *preloading, const char *parts, bool explains);

/* Why the loader will not preload into that command, as "it is ..."; or NULL. */
const char *preloading_obstacle(const char *command);

#endif
