#include "record_details.h"

struct launch_shape record_shape(const CUpti_ActivityKernel9 *kernel) {
  return (struct launch_shape){
      .grid = {(uint32_t)kernel->gridX, (uint32_t)kernel->gridY, (uint32_t)kernel->gridZ},
      .block = {(uint32_t)kernel->blockX, (uint32_t)kernel->blockY, (uint32_t)kernel->blockZ},
      .registers = kernel->registersPerThread,
      .shared_bytes = (uint32_t)kernel->staticSharedMemory + (uint32_t)kernel->dynamicSharedMemory};
}

static const char *by_host_memory(uint8_t kind, const char *pageable, const char *pinned,
                                  const char *other) {
  return kind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ? pageable
         : kind == CUPTI_ACTIVITY_MEMORY_KIND_PINNED ? pinned
                                                     : other;
}

/* An array lies in device memory. */
const char *record_copy_name(uint8_t direction, uint8_t source, uint8_t destination) {
  switch (direction) {
  case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
  case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
    return by_host_memory(source, "copy to device, pageable", "copy to device, pinned",
                          "copy to device");
  case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
  case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
    return by_host_memory(destination, "copy to host, pageable", "copy to host, pinned",
                          "copy to host");
  case CUPTI_ACTIVITY_MEMCPY_KIND_DTOD:
  case CUPTI_ACTIVITY_MEMCPY_KIND_DTOA:
  case CUPTI_ACTIVITY_MEMCPY_KIND_ATOD:
  case CUPTI_ACTIVITY_MEMCPY_KIND_ATOA:
    return "copy within device";
  case CUPTI_ACTIVITY_MEMCPY_KIND_PTOP:
    return "copy between devices";
  case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
    return "copy within host";
  default:
    return "copy";
  }
}
