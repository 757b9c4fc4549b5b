// Through nvcc over gcc, the host has the plugin's ranges, and device code stays as it was.
// REQUIRES: cuda
// RUN: rm -rf %t && mkdir -p %t/plain "%t/a b"
// RUN: cd %t/plain && nvcc -c %s --extended-lambda -rdc=true --keep
// RUN: cd "%t/a b" && echo '--extended-lambda -rdc=true' > flags.rsp
// RUN: profrewrite --functions='*' nvcc %s --options-file flags.rsp --keep -Xcompiler -Wextra,-Werror \
// RUN:   -Werror all-warnings 2>&1 | FileCheck %s --check-prefix=WARNS --implicit-check-not=warning
// RUN: grep fill nvcc.ptx && cmp nvcc.ptx %t/plain/nvcc.ptx
// RUN: ./a.out 2>&1 | FileCheck %s
// CHECK: Label
// CHECK-NEXT: main 1
// CHECK-NEXT: launch<int> 1
// CHECK-NEXT: fill<int> 1
// CHECK-NEXT: launch<float> 2
// CHECK-NEXT: fill<float> 2
// CHECK-NEXT: both 1
// CHECK-NEXT: inside 1
// CHECK-NEXT: each<main::lambda@{{[0-9]+}}> 1 {{.*}}
// CHECK-NOT: {{.}}

// The example gives the same table as with the plugin, over gcc and over Clang.
// RUN: profrewrite nvcc %source/examples/saxpy.cu 2>&1 | count 0
// RUN: %ending ./a.out 2>&1 | FileCheck %source/test/examples/nvcc.test
// RUN: profrewrite --exclude='f<a, b>' %nvcc %source/examples/saxpy.cu
// RUN: %ending ./a.out 2>&1 | FileCheck %source/test/examples/nvcc.test
#include <prof/markers.h>

__host__ __device__ int both(int N) {
#ifndef __CUDA_ARCH__
  print("inside", true);
  print("inside", false);
#endif
  return N + 1;
}

#ifdef __CUDA_ARCH__
__device__ int only_in_device_pass() { return 1; }
#endif

template <class T> __global__ void fill(T *Out) {
  *Out = [](int N) { return both(N); }(threadIdx.x);
}

template <class F> __global__ void each(F Function) { Function(); }

template <class T> void launch() { fill<T><<<1, 1>>>(nullptr); }

#define LAUNCH(Kernel) Kernel<<<1, 1>>>(nullptr)

int main() {
  launch<int>();
  for (int I = 0; I < 2; I++) launch<float>();
  // WARNS: nvcc.cu:[[@LINE+1]]:{{.*}} warning: profrewrite: this launch of 'fill<char>' is not profiled: it is inside a macro
  LAUNCH(fill<char>);
  int Result = both(-1);
  each<<<1, 1>>>([] __device__() {});
  return Result;
}
