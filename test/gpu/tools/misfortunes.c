// What CUPTI may do to a run, and what another tool may do to CUPTI. A figure stays right, or says
// that it is too low.
// RUN: %clang %plugin %s -o %t -lcuda -ldl %link
//
// A kernel with no callback counts outside every range, unless it came before a reset.
// RUN: env PROF_GPU=1 SIMULATED_CUPTI=unannounced %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=prof: --check-prefix=UNANNOUNCED
// UNANNOUNCED: launches 2 {{.*}} 4 4.0ms
// UNANNOUNCED: 6 6.0ms {{.*}} demo::spin
//
// RUN: env PROF_GPU=1 SIMULATED_CUPTI=steps %t 2>&1 | FileCheck %s --check-prefix=STEPS
// STEPS: launches 2 {{.*}} 6 6.0ms
//
// RUN: env PROF_GPU=1 SIMULATED_CUPTI=fails %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=prof: -DWHY='CUPTI failed with error 8 (no memory)'
// RUN: env PROF_GPU=1 %t finalize 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=prof: -DWHY='CUPTI was shut down; if another tool'
// RUN: env PROF_GPU=1 %t take 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=prof: -DWHY='some launches gave no record; if another'
// CHECK: prof: the GPU figures are too low, since [[WHY]]
// CHECK: launches 2 {{.*}} - - -
// CHECK: Note: the latest GPU work may be missing
//
// Nor are allocations seen once CUPTI has stopped.
// RUN: env PROF_GPU=1 SIMULATED_CUPTI=fails PROF_OUTPUT=%t-run.csv %t print 2>&1 \
// RUN:   | grep 'Device bytes allocated for each iteration: 2048+$'
// RUN: FileCheck %s --check-prefix=CSV <%t-run_memory.csv
// CSV: ,std,lower_bound
// CSV-NEXT: launches,2,{{.*}},1{{.?$}}
// RUN: env PROF_GPU=1 PROF_OUTPUT=%t-run.csv %t && not grep lower_bound %t-run_memory.csv
#include <cupti.h>
#include <dlfcn.h>
#include <prof/prof.h>
#include <string.h>

#include "device.h"

#define CUPTI(name) ((__typeof__(name) *)dlsym(dlopen("libcupti.so", RTLD_NOW), #name))

PROF static void launches(struct device device) {
  for (int i = 0; i < 3; i++) launch(device.spin, 1, NULL);
}

static void give(uint8_t **buffer, size_t *size, size_t *most) {
  *buffer = malloc(*size = 4096);
  *most = 0;
}

static void take(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size, size_t used) {
  (void)context, (void)stream, (void)buffer, (void)size, (void)used;
}

int main(int argc, char **argv) {
  struct device device = use_device(0);
  launches(device);
  prof_reset();
  CUDA(cuMemAlloc(&(CUdeviceptr){0}, 4096));
  launches(device);
  if (argc > 1 && strcmp(argv[1], "finalize") == 0) CUPTI(cuptiFinalize)();
  if (argc > 1 && strcmp(argv[1], "take") == 0) CUPTI(cuptiActivityRegisterCallbacks)(give, take);
  launches(device);
  if (argc > 1 && strcmp(argv[1], "print") == 0) prof_print(stderr, NULL, 2);
}
