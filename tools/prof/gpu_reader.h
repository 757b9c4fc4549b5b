/* Reads what a profile holds of the devices' kernels and copies. */
#ifndef PROF_TOOL_GPU_READER_H
#define PROF_TOOL_GPU_READER_H

#include "fields.h"
#include "profile/profile.h"

struct profile_gpu read_gpu(struct fields *fields, const json_t *root);
struct device_work *read_device_work(struct fields *fields, const json_t *object, const char *key);

#endif
