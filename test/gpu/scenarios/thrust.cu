// Thrust's kernels, copies and temporary memory belong to the range that called it.
// ENV: PROF_GPU=1 PROF_TRACE=trace.json
#include <vector>

#include <thrust/copy.h>
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/reverse.h>
#include <thrust/sort.h>

#include "with_cudart.h"

constexpr size_t Count = 64 * MIB;
static thrust::device_ptr<int> Numbers;

struct CountingAllocator {
  using value_type = char;
  size_t Bytes = 0;

  char *allocate(std::ptrdiff_t Size) {
    void *Block;
    CUDART(cudaMalloc(&Block, Size));
    Bytes += Size;
    return static_cast<char *>(Block);
  }
  void deallocate(char *Block, size_t) { CUDART(cudaFree(Block)); }
};
static CountingAllocator Allocator;

PROF static void upload(const std::vector<int> &From) {
  thrust::copy(From.data(), From.data() + Count, Numbers);
}

static void reverse(cudaStream_t Stream) {
  thrust::reverse(thrust::cuda::par_nosync.on(Stream), Numbers, Numbers + Count);
}

static void sort(cudaStream_t Stream) {
  thrust::sort(thrust::cuda::par(Allocator).on(Stream), Numbers, Numbers + Count);
}

int main() {
  cudaStream_t Stream;
  int *Block;
  CUDART(cudaStreamCreate(&Stream));
  CUDART(cudaMalloc(reinterpret_cast<void **>(&Block), Count * sizeof(int)));
  Numbers = thrust::device_pointer_cast(Block);
  upload(std::vector<int>(Count, 1));
  run_in_range("reverse", reverse, Stream);
  double ByEvents = run_in_range("sort", sort, Stream);

  const char *Text = report(0);
  expect(Text, "upload", "Copied", Count * sizeof(int));
  expect_as_events("sort", figure(Text, "sort", "Total"), ByEvents);
  expect_within(Text, "sort", "Device", 0.01, ByEvents);
  expect_within(Text, "sort", "Allocated", 0.999 * Allocator.Bytes, 1.001 * Allocator.Bytes);
  expect(Text, "reverse", "Kernels", kernels_in(reverse, Stream));
}
