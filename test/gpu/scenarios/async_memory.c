// Memory from cudaMallocAsync is counted once, and its peak is that which the pool itself gives.
// ENV: PROF_GPU=1
// ENV: PROF_GPU=1 PROF_SYNC=none
// FLAGS: -lcudart_static -ldl -lrt
#include <stdint.h>

#include "with_cudart.h"

static void *allocate(size_t mebibytes, cudaStream_t stream) {
  void *block;
  CUDART(cudaMallocAsync(&block, mebibytes * MIB, stream));
  CUDART(cudaMemsetAsync(block, 0, mebibytes * MIB, stream));
  return block;
}

PROF static void borrows(size_t mebibytes, cudaStream_t stream) {
  CUDART(cudaFreeAsync(allocate(mebibytes, stream), stream));
}

PROF static void step(cudaStream_t stream) {
  void *kept = allocate(32, stream);
  borrows(64, stream);
  borrows(32, stream);
  CUDART(cudaFreeAsync(kept, stream));
}

int main(void) {
  cudaStream_t stream;
  cudaMemPool_t pool;
  uint64_t pools_peak;
  CUDART(cudaStreamCreate(&stream));
  step(stream);
  CUDART(cudaStreamSynchronize(stream));
  CUDART(cudaDeviceGetDefaultMemPool(&pool, 0));
  CUDART(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &pools_peak));
  const char *text = report(0);
  expect(text, "step", "Allocated", 128. * MIB);
  expect(text, "step", "Peak", (double)pools_peak);
  expect(text, "borrows", "Allocated", 96. * MIB);
  expect(text, "borrows", "Peak", 64. * MIB);
}
