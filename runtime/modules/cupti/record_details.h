/* What a record says of a kernel or a copy besides its times, in the profile's terms. Pure. */
#ifndef PROF_CUPTI_RECORD_DETAILS_H
#define PROF_CUPTI_RECORD_DETAILS_H

#include <cupti_activity.h>

#include "profile/device_work.h"

/* These fields stand at the same offsets in the later forms of the record. */
struct launch_shape record_shape(const CUpti_ActivityKernel9 *kernel);

/* From a copy's `copyKind`, `srcKind` and `dstKind`. */
const char *record_copy_name(uint8_t direction, uint8_t source, uint8_t destination);

#endif
