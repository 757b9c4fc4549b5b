// A capture that a library begins is safe if the library imports CUDA's functions.
// RUN: %clang -c -DLIBRARY %s -o %t.o && %clang %plugin %s %t.o -o %t -lcuda
// RUN: %t non-blocking 2>&1 | FileCheck %s --implicit-check-not=prof:
//
// With cudart linked in, it is safe on a blocking stream, or with PROF_GPU=1. Otherwise the
// profiler owns up to ruining it.
// RUN: %clang -c -DLIBRARY -DcuStreamBeginCapture_v2=cudaStreamBeginCapture \
// RUN:   -DcuStreamEndCapture=cudaStreamEndCapture %s -o %t.o
// RUN: %clang %plugin %s %t.o %S/Inputs/cudart.c -o %t -lcuda
// RUN: %t 2>&1 | FileCheck %s --implicit-check-not=prof:
// RUN: env PROF_GPU=1 %t non-blocking 2>&1 | FileCheck %s --implicit-check-not=prof:
// CHECK: capture gave 0
// CHECK: Note: 2 begins and ends did not wait, during a graph capture
// RUN: %t non-blocking 2>&1 | FileCheck %s --check-prefix=RUINED
// RUINED: prof: a wait for the GPU has ruined a graph capture{{.*}}PROF_GPU=1
#include "device.h"

#ifdef LIBRARY
int capture(CUstream stream, void (*work)(void)) {
  CUgraph graph;
  CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  work();
  return cuStreamEndCapture(stream, &graph);
}
#else
int capture(CUstream stream, void (*work)(void));

PROF static void work(void) {}

int main(int argc, char **argv) {
  CUstream stream;
  use_device(0);
  CUDA(cuStreamCreate(&stream, argv[argc - 1][0] == 'n' ? CU_STREAM_NON_BLOCKING : 0));
  printf("capture gave %d\n", capture(stream, work));
}
#endif
