/* The table for hardware metrics, where the toolkit is too old to have the range profiler. */
#include <errno.h>

#include "features/hardware_metrics/module.h"

static bool refuse(void *context, char **names, size_t count, struct hw_failure *failure) {
  (void)context, (void)names, (void)count;
  *failure =
      (struct hw_failure){.error = ENOTSUP,
                          .message = "profrewrite was built with a toolkit that has no range "
                                     "profiler; build it with CUDA 12.8 or later"};
  return false;
}

static void close_nothing(void) {}

__attribute__((visibility("default")))
const struct hw_module prof_module_hw = {.open = refuse, .close = close_nothing};
