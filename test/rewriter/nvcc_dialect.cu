// CUDA that Clang reads otherwise than nvcc does keeps its ranges, and gets no false warning.
// REQUIRES: cuda
// RUN: rm -rf %t && mkdir -p %t && cd %t
// RUN: printf '#!/bin/sh\nexec nvcc "$@"\n' > sitecc && chmod +x sitecc
// RUN: profrewrite ./sitecc -g --threads 2 --extended-lambda -rdc=true %s 2>&1 | \
// RUN:   FileCheck %s --check-prefix=WARNS --implicit-check-not=warning
// RUN: ./a.out 2>&1 | FileCheck %s
// CHECK: Label
// CHECK-NEXT: parent 1
// CHECK-NEXT: blocks<int> 1
// CHECK-NEXT: blocks<float> 1
// CHECK-NEXT: for_nvcc 1
// CHECK-NEXT: each<scale<float>::lambda@[[#FIRST:]]> 1
// CHECK-NEXT: each<scale<float>::lambda@[[#FIRST+1]]> 2
// CHECK-NEXT: each<main::lambda@{{[0-9]+}}> 1 {{.*}}
// CHECK-NOT: {{.}}
//
// RUN: profrewrite nvcc -c %S/../plugin/kernel_addresses.cu 2>&1 | FileCheck --check-prefixes=CHECK,REWRITTEN \
// RUN:   %S/../plugin/kernel_addresses.cu --implicit-check-not=profrewrite:
#include <cuda_fp16.h>
#include <prof/markers.h>

PROF_FUNCTION static __global__ void child(float *Out) { __stcs(Out, 1.f); }

PROF_FUNCTION __global__ void parent(float *Out) {
  // WARNS: nvcc_dialect.cu:[[@LINE+1]]:{{.*}} warning: profrewrite: this launch of 'child' is not profiled: the device makes it
  child<<<1, 1>>>(Out);
}

template <class T> PROF_FUNCTION int blocks(T Count) { return Count; }

#ifdef __NVCC__
PROF_FUNCTION void for_nvcc() {}
#endif

template <class F> PROF_FUNCTION __global__ void each(F Function) { Function(); }
template <class F> void dispatch(F Function) { each<<<1, 1>>>(Function); }

template <class T> void scale(T *Value) {
  dispatch([=] __device__() { *Value *= 2; });
  for (int I = 0; I < 2; I++) dispatch([=] __host__ __device__() { *Value *= 3; });
}

int main(int Count, char **) {
  parent<<<blocks(max(Count, 1)), 1>>>(nullptr);
  blocks(rsqrtf(min(1.f, 2.f)));
  for_nvcc();
#ifndef __clang__
  // WARNS: nvcc_dialect.cu:[[@LINE+1]]:{{.*}} warning: profrewrite: this is not profiled: a conditional hides it
  parent<<<1, 1>>>(nullptr);
#endif
  scale<float>(nullptr);
  dispatch([] __device__() {});
}
