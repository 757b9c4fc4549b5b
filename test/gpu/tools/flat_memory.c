// Memory does not grow with the number of launches, and none is lost.
// RUN: %clang -O2 %plugin %s -o %t -lcuda %link
// RUN: env PROF_GPU=1 PROF_SYNC=none %t
#include <sys/resource.h>

#include "../scenarios/scenario.h"
#include "device.h"

PROF static void step(struct device device) { launch(device.spin, 0, NULL); }

static long peak_kib_after(struct device device, long launches) {
  struct rusage usage;
  for (long i = 0; i < launches; i++) step(device);
  CUDA(cuCtxSynchronize());
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int main(void) {
  struct device device = use_device(0);
  long early = peak_kib_after(device, 1000000), late = peak_kib_after(device, 9000000);
  printf("%ld KiB after 10^6 launches, %ld KiB after 10^7\n", early, late);
  expect(report(0), "step", "Kernels", 1e7);
  REQUIRE(late - early < 16 * 1024);
}
