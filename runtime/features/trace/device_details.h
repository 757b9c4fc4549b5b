/* What a trace says of a kernel or a copy, besides its times. Events are small, so each points to a
 * lasting copy of this, which equal ones share. One thread at a time. */
#ifndef PROF_TRACE_DEVICE_DETAILS_H
#define PROF_TRACE_DEVICE_DETAILS_H

#include "profile/device_work.h"

struct device_details {
  const char *name;
  const char *range; /* the label of the one that launched it; may be NULL */
  struct launch_shape shape;
  uint64_t bytes;
};

/* Its texts must last. NULL, after a warning, once there are too many different ones. */
const struct device_details *device_details_keep(const struct device_details *details);

#endif
