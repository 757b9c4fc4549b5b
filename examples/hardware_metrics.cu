// A GPU has few counters, so some metrics need the same work to be done several times.
//
//   nvcc hardware_metrics.cu -lprofrt
//   PROF_HW_METRICS=1 ./a.out
//   PROF_HW_METRICS=sm__throughput.avg.pct_of_peak_sustained_elapsed ./a.out
#include <cstdio>
#include <vector>

#include <prof/hw.h>
#include <prof/prof.h>

constexpr int Size = 1 << 24, BlockSize = 256;

__global__ void saxpy(float A, const float *X, float *Y) {
  unsigned I = blockIdx.x * blockDim.x + threadIdx.x;
  Y[I] += A * X[I];
}

int main() {
  std::vector<float> Host(Size, 1.0F);
  size_t Bytes = Size * sizeof(float);
  float *X = nullptr, *Y = nullptr;
  cudaMalloc(&X, Bytes); // This also makes the context that prof_hw_init needs.
  cudaMalloc(&Y, Bytes);
  cudaMemcpy(X, Host.data(), Bytes, cudaMemcpyHostToDevice);

  if (prof_hw_enabled()) prof_hw_init("saxpy", nullptr);
  do {
    // The kernel changes Y, so it is restored first, outside the pass.
    cudaMemset(Y, 0, Bytes);
    prof_begin("saxpy");
    prof_hw_begin_pass();
    saxpy<<<Size / BlockSize, BlockSize>>>(2.0F, X, Y);
    prof_hw_end_pass();
    prof_end("saxpy");
  } while (!prof_hw_all_passes_submitted());
  prof_hw_finalize(stderr);

  cudaError_t Error = cudaMemcpy(Host.data(), Y, Bytes, cudaMemcpyDeviceToHost);
  if (Error != cudaSuccess) {
    std::printf("CUDA failed: %s\n", cudaGetErrorString(Error));
    return 1;
  }
  std::printf("y[0] = %g\n", Host[0]);
}
