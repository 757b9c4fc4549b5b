// A trace shows kernels on their streams' tracks, within the range that waited for them.
// REQUIRES: prof
// RUN: %clang %plugin %s -o %t -lcuda && env PROF_GPU=1 PROF_TRACE=%t.json %t
// RUN: jq -r '(.[] | select(.name == "both")) as $range | . as $all | .[] \
// RUN:   | select(.name | startswith("demo::spin")) | .tid as $track \
// RUN:   | [.ts > $range.ts, .ts + .dur < $range.ts + $range.dur + 100, .dur >= 5000, \
// RUN:      ($all[] | select(.ph == "M" and .tid == $track) | .args.name)] | @tsv' %t.json \
// RUN:   | sort -u | FileCheck %s
// CHECK-COUNT-2: true true true GPU 0 stream {{[0-9]+}}
// RUN: jq -c '[.[] | select(.name == "device memory") | .args.bytes]' %t.json | grep -Fx '[4096,0]'
#include "device.h"

PROF static void both(struct device device) {
  CUdeviceptr block;
  CUDA(cuMemAlloc(&block, 4096));
  sleep_ms(1);
  for (int i = 0; i < 2; i++) {
    CUstream stream;
    CUDA(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    launch(device.spin, 5, stream);
  }
  CUDA(cuMemFree(block));
}

int main(void) { both(use_device(0)); }
