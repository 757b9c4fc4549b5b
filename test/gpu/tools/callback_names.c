// The simulator has no cudart, so the names that real CUPTI reports are checked here, against its
// own lists of them.
// RUN: for name in $(grep -o '{"_*cu[A-Za-z_0-9]*",' %s | tr -d '{",'); do \
// RUN:   grep -qE "CBID_$name(_v[0-9]+)? " %cuda/include/cupti_{driver,runtime}_cbid.h || exit 1; done
// RUN: %clang -I%source/runtime -ffunction-sections -Wl,--gc-sections %s -o %t && %t
// NOLINTNEXTLINE(bugprone-suspicious-include): the table is private
#include "../../../runtime/modules/cupti/calls.c"

#include "testing.h"

int main(void) {
  static const struct {
    const char *name;
    enum role role;
  } expected[] = {
      {"__cudaLaunchKernel", LAUNCHES},
      {"cudaLaunchKernelExC", LAUNCHES},
      {"cuLaunchCooperativeKernel_ptsz", LAUNCHES},
      {"cudaGraphLaunch", LAUNCHES},
      {"cudaMemcpy2DAsync", ASKS_FOR_WORK},
      {"cuMemsetD8_v2", ASKS_FOR_WORK},
      {"cudaMalloc", ALLOCATES},
      {"cuMemAllocAsync_ptsz", ALLOCATES_IN_STREAM},
      {"cudaFreeAsync", FREES},
      {"cudaStreamBeginCaptureToGraph", BEGINS_CAPTURE},
      {"cuStreamDestroy_v2", ENDS_CAPTURE},
      {"cudaGraphExecMemcpyNodeSetParams", IGNORED},
      {"cuGraphAddMemsetNode", IGNORED},
      {"cudaMallocHost", IGNORED},
      {"cudaFreeHost", IGNORED},
  };
  for (uint32_t i = 0; i < LENGTH_OF(expected); i++)
    REQUIRE(role_of(true, i, expected[i].name) == expected[i].role);
}
