/* NVTX is all in its headers: the first call loads the tool that NVTX_INJECTION64_PATH names. */
#include "features/nvtx/module.h"

#include <nvtx3/nvToolsExt.h>

static void push(const char *label) { nvtxRangePushA(label); }
static void pop(void) { nvtxRangePop(); }
static uint64_t begin(const char *label) { return nvtxRangeStartA(label); }
static void end(uint64_t id) { nvtxRangeEnd(id); }

/* The tool is loaded at the start, so that the first range neither calls the loader nor pays for
 * it. */
static void attach_tool(void) { nvtxInitialize(NULL); }

EXPORTED const struct nvtx_module prof_nvtx = {attach_tool, push, pop, begin, end};
