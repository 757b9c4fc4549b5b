// A peak is the rise above the level at the range's start, and an inner range leaves an outer one's
// alone.
// ENV: PROF_GPU=1
// ENV: PROF_GPU=1 PROF_SYNC=none
#include "device.h"
#include "scenario.h"

static CUdeviceptr allocate(size_t mebibytes) {
  CUdeviceptr block;
  CUDA(cuMemAlloc(&block, mebibytes * MIB));
  return block;
}

PROF static void inner(size_t mebibytes) { CUDA(cuMemFree(allocate(mebibytes))); }
PROF static void frees(CUdeviceptr block) { CUDA(cuMemFree(block)); }

PROF static void outer(void) {
  CUDA(cuMemFree(allocate(100)));
  CUdeviceptr kept = allocate(10);
  inner(30);
  inner(20);
  frees(kept);
}

PROF static void resets_device(void) {
  allocate(8);
  CUDA(cuDevicePrimaryCtxReset(0));
  use_device(0);
  allocate(6);
}

int main(void) {
  use_device(0);
  CUdeviceptr earlier = allocate(64);
  outer();
  CUDA(cuMemFree(earlier));
  resets_device();
  const char *text = report(0);
  expect(text, "outer", "Peak", 100. * MIB);
  expect(text, "outer", "Allocated", 160. * MIB);
  expect(text, "inner", "Peak", 30. * MIB);
  expect(text, "inner", "Allocated", 50. * MIB);
  expect(text, "frees", "Peak", 0);
  expect(text, "resets_device", "Peak", 8. * MIB);
}
