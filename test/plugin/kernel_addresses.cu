// A launch that passes a kernel's stub by is warned of. One through a pointer is counted.
// REQUIRES: cuda
// RUN: %nvcc -Xcompiler %plugin %s -o %t 2>&1 | FileCheck %s --implicit-check-not=profrewrite:
// RUN: %t 2>&1 | grep '^by_pointer  *2 '
#include <prof/markers.h>

PROF_FUNCTION __global__ void cooperative() {}
template <class T> PROF_FUNCTION __global__ void extended(T) {}
PROF_FUNCTION __global__ void in_graph() {}
PROF_FUNCTION __global__ void by_pointer() {}
__global__ void unmarked() {}

template <class Kernel> void helper(Kernel Pointer) { Pointer<<<1, 1>>>(); }

int main() {
  // CHECK-DAG: kernel_addresses.cu:[[@LINE+1]]:{{.*}} profrewrite: launches of 'cooperative' through cudaLaunchCooperativeKernel are not
  cudaLaunchCooperativeKernel((void *)cooperative, 1, 1, nullptr);
  cudaLaunchConfig_t Config = {};
  // CHECK-DAG: kernel_addresses.cu:[[@LINE+1]]:{{.*}} profrewrite: launches of 'extended<int>' through cudaLaunchKernelEx are not
  cudaLaunchKernelEx(&Config, &extended<int>, 1);
  cudaKernelNodeParams Node = {};
  // CHECK-DAG: kernel_addresses.cu:[[@LINE+1]]:{{.*}} profrewrite: launches of 'in_graph' through this pointer
  Node.func = (void *)in_graph;
  cudaLaunchKernel((void *)unmarked, 1, 1, nullptr);
  cudaFuncSetCacheConfig(by_pointer, cudaFuncCachePreferL1);
  by_pointer<<<1, 1>>>();
  // REWRITTEN: kernel_addresses.cu:[[@LINE+1]]:{{.*}} profrewrite: launches of 'by_pointer' through this pointer are not
  helper(by_pointer);
  return !Node.func;
}
