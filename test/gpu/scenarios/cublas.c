// The kernels that cuBLAS launches belong to the range that called it, and its time agrees with
// CUDA's events.
// ENV: PROF_GPU=1 PROF_TRACE=trace.json
// FLAGS: -lcublas -lcudart_static -ldl -lrt
// SLOW
#include <cublas_v2.h>

#include "with_cudart.h"

enum { SIDE = 8192 };

static cublasHandle_t handle;
static float *matrices[3];

static void multiply(cudaStream_t stream) {
  const float one = 1, zero = 0;
  REQUIRE(cublasSetStream(handle, stream) == CUBLAS_STATUS_SUCCESS);
  REQUIRE(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, SIDE, SIDE, SIDE, &one, matrices[0], SIDE,
                      matrices[1], SIDE, &zero, matrices[2], SIDE) == CUBLAS_STATUS_SUCCESS);
}

int main(void) {
  cudaStream_t stream;
  CUDART(cudaStreamCreate(&stream));
  REQUIRE(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
  for (int i = 0; i < 3; i++) {
    CUDART(cudaMalloc((void **)&matrices[i], sizeof(float) * SIDE * SIDE));
    CUDART(cudaMemset(matrices[i], 0, sizeof(float) * SIDE * SIDE));
  }
  run_in_range("warm_up", multiply, stream);
  double by_events = run_in_range("multiply", multiply, stream);
  const char *text = report(0);
  expect_as_events("multiply", figure(text, "multiply", "Total"), by_events);
  expect_within(text, "multiply", "Device", 0.98 * by_events, 1.02 * by_events);
  expect(text, "multiply", "Kernels", kernels_in(multiply, stream));
}
