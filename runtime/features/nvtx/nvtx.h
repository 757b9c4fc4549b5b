/* Mirrors ranges to NVTX, for Nsight and other tools. Safe on any thread after nvtx_start. */
#ifndef PROF_NVTX_NVTX_H
#define PROF_NVTX_NVTX_H

#include "base/compiler.h"

/* The module's table "prof_nvtx". */
struct nvtx_module {
  void (*attach_tool)(void);
  void (*push)(const char *label);
  void (*pop)(void);
  uint64_t (*begin)(const char *label); /* for ranges that need not nest */
  void (*end)(uint64_t id);
};

/* NULL unless a tool is attached. */
extern HIDDEN const struct nvtx_module *nvtx;

void nvtx_start(void);

#endif
