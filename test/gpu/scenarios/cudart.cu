// The same through cudart, which loads the driver inside the first range. A range costs little more
// than two calls of cudaDeviceSynchronize. cudart does not run on the simulator.
// ENV: PROF_GPU=0
// ENV: PROF_GPU=1
// ALSO-BY-LAUNCHER
#include "with_cudart.h"

__global__ void spin(unsigned long long Nanoseconds) {
  unsigned long long Start, Now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(Start));
  do {
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(Now));
  } while (Now - Start < Nanoseconds);
}

PROF static void first_call() { spin<<<1, 1>>>(20000000); }
PROF static void captured(cudaStream_t Stream) { spin<<<1, 1, 0, Stream>>>(1000); }
PROF NO_INLINE static void empty() { asm volatile(""); }

PROF static void copies() {
  static char Bytes[MIB];
  void *Block;
  CUDART(cudaMalloc(&Block, 32 * MIB));
  CUDART(cudaMemcpy(Block, Bytes, sizeof Bytes, cudaMemcpyHostToDevice));
  CUDART(cudaFree(Block));
}

static void bare_pair() {
  cudaDeviceSynchronize();
  cudaDeviceSynchronize();
}

int main() {
  first_call();
  CUDART(cudaStreamQuery(nullptr));
  copies();

  cudaStream_t Stream;
  cudaGraph_t Graph;
  CUDART(cudaStreamCreateWithFlags(&Stream, cudaStreamNonBlocking));
  CUDART(cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal));
  captured(Stream);
  CUDART(cudaStreamEndCapture(Stream, &Graph));
  CUDART(cudaGetLastError());

  const char *Text = report(0);
  if (strcmp(getenv("PROF_GPU"), "1") == 0) {
    expect(Text, "first_call", "Kernels", 1);
    expect_within(Text, "first_call", "Device", 19.9, 25);
    expect(Text, "copies", "Copied", MIB);
    expect(Text, "copies", "Peak", 32. * MIB);
  }
  expect_cheap(empty, bare_pair);
}
