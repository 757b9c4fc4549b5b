// A kernel that is still running keeps back its whole buffer from a default flush. The finished
// kernels beside it are reported all the same, so those of all cycles add up to the launches.
// REQUIRES: prof
// RUN: %clang %plugin %s -o %t -lcuda %link && rm -rf %t.dir && mkdir %t.dir
// RUN: env PROF_GPU=1 PROF_SYNC=none PROF_SCHEDULE=active=2,repeat=0 PROF_OUTPUT=%t.dir/p.json %t
// RUN: jq -s '[.[].ranges[] | select(.label == "step").work.kernels] | add' %t.dir/*.json | grep -x 60
//
// A report gives up on the times of what is running, and says so. A query leaves them for later.
// RUN: env PROF_GPU=1 PROF_SYNC=none %t print 2>&1 | FileCheck %s --check-prefix=PRINT
// PRINT: step 1 {{.*}} 10 9.0ms+
// PRINT: Note: 1 kernels and copies had no time
// RUN: env PROF_GPU=1 PROF_SYNC=none %t query 2>&1 \
// RUN:   | FileCheck %s --check-prefix=QUERY --implicit-check-not=Note:
// QUERY: step 1 {{.*}} 10 9.0ms {{ *}}0B
#include <prof/prof.h>

#include "device.h"

PROF static void step(struct device device, CUstream held) {
  for (int i = 0; i < 9; i++) launch(device.spin, 1, NULL);
  launch(device.spin, 0, held);
  CUDA(cuStreamSynchronize(NULL));
}

int main(int argc, char **argv) {
  static atomic_int is_released;
  struct device device = use_device(0);
  CUstream held;
  CUDA(cuStreamCreate(&held, CU_STREAM_NON_BLOCKING));
  hold_stream(held, &is_released);
  for (int i = 0; i < (argc > 1 ? 1 : 6); i++) {
    step(device, held);
    prof_step();
  }
  if (argc > 1 && argv[1][0] == 'p') {
    prof_print(stderr, NULL, 0);
    _exit(0);
  }
  struct prof_stats stats = {.size = sizeof stats};
  if (argc > 1) REQUIRE(prof_query("step", &stats) == 0);
  is_released = 1;
  CUDA(cuCtxSynchronize());
}
