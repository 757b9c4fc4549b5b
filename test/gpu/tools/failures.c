// Each failure of PROF_GPU=1 is one message with its remedy, and the timing table still prints.
// RUN: %clang %plugin %s -o %t -lcuda
// RUN: env PROF_GPU=1 SIMULATED_CUPTI=held %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=prof: -DWHY='another tool holds CUPTI; run outside'
// RUN: env PROF_GPU=1 SIMULATED_CUPTI=old %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=prof: -DWHY='this CUPTI is too old; install that of'
//
// RUN: rm -rf %t.dir && mkdir %t.dir && cp %build/test/simulator/libcuda.so.1 %t.dir
// RUN: touch %t.dir/libcupti.so.{12,13}
// RUN: env PROF_GPU=1 LD_LIBRARY_PATH=%t.dir CUDA_HOME=%t.dir PATH= HOME= %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=prof: -DWHY='libcupti.so.'
//
// RUN: cp %build/lib/libprofrt.so.1 %t.dir
// RUN: env PROF_GPU=1 LD_PRELOAD=%t.dir/libprofrt.so.1 %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=prof: -DWHY='libprofcupti.so did not load'
// CHECK: prof: PROF_GPU=1 has no effect, since [[WHY]]
// CHECK: Label Count Total Mean Min Max{{$}}
// CHECK-NEXT: launches 1
//
// RUN: env PROF_GPU=1 SIMULATED_CUPTI=drops %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=prof: --check-prefix=DROPS
// DROPS: prof: CUPTI dropped records
// DROPS: launches 1 {{.*}} 6+ {{[0-9.]+ms\+}} - 0B 0B
// DROPS: Note: 3 GPU records were lost
//
// RUN: env PROF_GPU=1 %ending %t signal 2>&1 | FileCheck %s --check-prefix=SIGNAL
// SIGNAL: launches 1 {{.*}} - - - 0B 0B
// SIGNAL: Note: the latest GPU work may be missing
// SIGNAL: ended by SIGTERM
//
// RUN: env PROF_GPU=1 PROF_SYNC=none %t unfinished 2>&1 | FileCheck %s --check-prefix=UNFINISHED
// UNFINISHED: launches 1 {{.*}} 9 - 0B 0B 0B
// UNFINISHED: 10 - - - - demo::spin(unsigned long)
// UNFINISHED: Note: 10 kernels and copies had no time
#include <signal.h>

#include "device.h"

PROF static void launches(struct device device) {
  for (int i = 0; i < 9; i++) launch(device.spin, 1, NULL);
}

int main(int argc, char **argv) {
  struct device device = use_device(0);
  if (argc > 1 && argv[1][0] == 'u') launch(device.spin, 100000, NULL);
  launches(device);
  if (argc > 1 && argv[1][0] == 's') raise(SIGTERM);
}
