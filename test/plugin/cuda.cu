// Host code is profiled, and device code is not: a __device__ function says so.
// REQUIRES: cuda, linker-wrapper
// Older Clangs cannot read the headers of CUDA 13.
// UNSUPPORTED: clang-{{1[4-9]|2[01]}}
// RUN: %clang-cuda %plugin %s -o %t -L%cuda/lib64 -lcudart_static 2>&1 | FileCheck %s
// RUN: %t 2>&1 | %labels | grep -Fx 'both|kernel'
#include <prof/markers.h>

// CHECK: warning: profrewrite: 'on_device' is not profiled: a __device__ function
PROF_FUNCTION __device__ int on_device() { return 1; }
PROF_FUNCTION __host__ __device__ int both() { return 0; }
PROF_FUNCTION __global__ void kernel(int *out) { *out = on_device() + both(); }

int main() {
  both();
  kernel<<<1, 1>>>(nullptr);
}
