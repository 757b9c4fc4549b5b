/* The little of NVTX's binary interface that a tool needs. It is stated here so that the module
 * builds with no CUDA toolkit. Tests call it through the real headers. */
#ifndef PROF_MODULES_NVTX_INTERFACE_H
#define PROF_MODULES_NVTX_INTERFACE_H

#include <stddef.h>
#include <stdint.h>

enum nvtx_text_kind { NVTX_NARROW = 1, NVTX_WIDE, NVTX_REGISTERED };

/* nvtxEventAttributes_t */
struct nvtx_attributes {
  uint16_t version, size;
  uint32_t category, colour_kind, colour, payload_kind, reserved;
  uint64_t payload;
  int32_t text_kind;
  const void *text;
};

/* The program has a table of functions for each group, which the tool fills in. */
enum nvtx_group { NVTX_CORE = 1, NVTX_DOMAINS = 5 };

enum nvtx_core_function {
  NVTX_START_EX = 4,
  NVTX_START_A,
  NVTX_START_W,
  NVTX_END,
  NVTX_PUSH_EX,
  NVTX_PUSH_A,
  NVTX_PUSH_W,
  NVTX_POP,
  NVTX_NAME_THREAD_A = 14,
  NVTX_NAME_THREAD_W,
};

enum nvtx_domain_function {
  NVTX_DOMAIN_START = 2,
  NVTX_DOMAIN_END,
  NVTX_DOMAIN_PUSH,
  NVTX_DOMAIN_POP,
  NVTX_REGISTER_A = 10,
  NVTX_REGISTER_W,
  NVTX_CREATE_DOMAIN_A,
  NVTX_CREATE_DOMAIN_W,
};

typedef void (*nvtx_function)(void);

/* NvtxExportTableCallbacks. `last` gets the highest index of the table. */
enum { NVTX_CALLBACKS_ID = 1 };
struct nvtx_callbacks {
  size_t size;
  int (*find_table)(int group, nvtx_function ***table, unsigned *last);
};

#endif
