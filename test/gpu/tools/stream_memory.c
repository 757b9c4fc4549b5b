// Stream-ordered memory counts at its call, for the ranges that are open then, though its stream
// has yet to reach it. What a capture allocates is the graph's, and is left out.
// RUN: %clang %plugin %s -o %t -lcuda %link
// RUN: env PROF_GPU=1 PROF_SYNC=none %t
#include "../scenarios/scenario.h"
#include "device.h"

static CUdeviceptr allocate(size_t mebibytes, CUstream stream) {
  CUdeviceptr block;
  CUDA(cuMemAllocAsync(&block, mebibytes * MIB, stream));
  return block;
}

PROF static void step(CUstream stream) {
  CUdeviceptr kept = allocate(32, stream);
  CUDA(cuMemFreeAsync(allocate(64, stream), stream));
  CUDA(cuMemFreeAsync(allocate(16, stream), stream));
  CUDA(cuMemFreeAsync(kept, stream));
}

PROF static void captures(CUstream stream) {
  CUgraph graph;
  CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  CUDA(cuMemFreeAsync(allocate(8, stream), stream));
  CUDA(cuStreamEndCapture(stream, &graph));
}

PROF static void releases(atomic_int *is_released) {
  *is_released = 1;
  CUDA(cuCtxSynchronize());
}

int main(void) {
  static atomic_int is_released;
  CUstream stream;
  use_device(0);
  CUDA(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  captures(stream);
  hold_stream(stream, &is_released);
  step(stream);
  releases(&is_released);
  const char *text = report(0);
  expect(text, "step", "Allocated", 112. * MIB);
  expect(text, "step", "Peak", 96. * MIB);
  expect(text, "captures", "Allocated", 0);
  expect(text, "releases", "Allocated", 0);
}
