/* What libprofcupti.so offers for NVTX, as its table "prof_nvtx". Safe on any thread. */
#ifndef PROF_FEATURES_NVTX_MODULE_H
#define PROF_FEATURES_NVTX_MODULE_H

#include "base/compiler.h"

struct nvtx_module {
  void (*attach_tool)(void);
  void (*push)(const char *label);
  void (*pop)(void);
  uint64_t (*begin)(const char *label); /* for ranges that need not nest */
  void (*end)(uint64_t id);
};

#endif
