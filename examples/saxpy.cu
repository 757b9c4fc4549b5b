// A kernel launch returns at once, yet each range holds its kernels' time: the runtime waits.
//
//   clang++ -fplugin=libprofrewrite.so --offload-arch=sm_80 saxpy.cu -L/usr/local/cuda/lib64
//   -lcudart nvcc -ccbin clang++ -Xcompiler -fplugin=libprofrewrite.so saxpy.cu
#include <cstdio>
#include <vector>

#include <prof/markers.h>

constexpr int Size = 1 << 24, BlockSize = 256, Steps = 100;

// On the host, a marked kernel is a range around its launch.
template <class T> PROF_FUNCTION __global__ void saxpy(T A, const T *X, T *Y) {
  unsigned I = blockIdx.x * blockDim.x + threadIdx.x;
  Y[I] += A * X[I];
}

PROF_FUNCTION static void step(const float *X, float *Y) {
  saxpy<<<Size / BlockSize, BlockSize>>>(2.0F, X, Y);
  saxpy<<<Size / BlockSize, BlockSize>>>(-1.0F, X, Y);
}

int main() {
  std::vector<float> Host(Size, 1.0F);
  size_t Bytes = Size * sizeof(float);
  float *X = nullptr, *Y = nullptr;

  print("upload", true);
  cudaMalloc(&X, Bytes);
  cudaMalloc(&Y, Bytes);
  cudaMemcpy(X, Host.data(), Bytes, cudaMemcpyHostToDevice);
  cudaMemset(Y, 0, Bytes);
  print("upload", false);

  for (int I = 0; I < Steps; I++) step(X, Y);

  print("download", true);
  cudaError_t Error = cudaMemcpy(Host.data(), Y, Bytes, cudaMemcpyDeviceToHost);
  print("download", false);

  if (Error != cudaSuccess) {
    std::printf("CUDA failed: %s\n", cudaGetErrorString(Error));
    return 1;
  }
  std::printf("y[0] = %g\n", Host[0]);
}
