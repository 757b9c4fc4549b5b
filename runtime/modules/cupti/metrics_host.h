/* CUPTI's host API, which needs no GPU: it knows a chip's metrics, schedules their counters into
 * passes, and computes their values. A plan belongs to one thread. */
#ifndef PROF_CUPTI_METRICS_HOST_H
#define PROF_CUPTI_METRICS_HOST_H

#include <stdint.h>

#include "features/hardware_metrics/module.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One of the opaque buffers that CUPTI has its client allocate. */
struct metrics_image {
  uint8_t *bytes;
  size_t size;
};

bool metrics_image_allocate(struct metrics_image *image, size_t size, struct hw_failure *failure);

struct metrics_plan {
  char **names;
  size_t count;
  struct CUpti_Profiler_Host_Object *host;
  struct metrics_image config;
  size_t passes;
};

/* Completes a plan that has only its names. It must be freed even after a failure. */
bool metrics_plan_make(struct metrics_plan *plan, const char *chip, const uint8_t *availability,
                       struct hw_failure *failure);
void metrics_plan_free(struct metrics_plan *plan);

/* The value of each metric, for the first range of the counter data. */
bool metrics_plan_evaluate(const struct metrics_plan *plan, struct metrics_image counter_data,
                           double *values, struct hw_failure *failure);

#ifdef __cplusplus
}
#endif

#endif
