// Launches and copies are counted for every range that is open, once under recursion, and not at
// all before a reset or while recording is off.
// ENV: PROF_GPU=1
// ENV: PROF_GPU=1 PROF_SYNC=none
// ALSO-BY-LAUNCHER
#include "device.h"
#include "scenario.h"

static struct device device;
static CUdeviceptr buffer;

PROF static void copies(void) {
  static char bytes[MIB];
  CUDA(cuMemcpyHtoDAsync(buffer, bytes, sizeof bytes, NULL));
}

static void outer(int depth);
PROF static void inner(int depth) {
  launch(device.spin, 0, NULL);
  if (depth) outer(depth - 1);
}

PROF static void outer(int depth) {
  launch(device.spin, 0, NULL);
  inner(depth);
  copies();
}

int main(void) {
  device = use_device(0);
  CUDA(cuMemAlloc(&buffer, MIB));
  outer(0);
  prof_reset();
  CUDA(cuMemAlloc(&buffer, MIB));
  for (int i = 0; i < 500; i++) outer(1);
  prof_disable();
  outer(0);
  CUDA(cuCtxSynchronize());

  const char *text = report(500);
  expect(text, "outer", "Kernels", 2000);
  expect(text, "inner", "Kernels", 1500);
  expect(text, "copies", "Kernels", 0);
  expect(text, "outer", "Copied", 1000. * MIB);
  expect(text, "inner", "Copied", 500. * MIB);
  const char *start = "Kernel launches for each iteration: 4\n"
                      "Device bytes allocated for each iteration: 2097.152\n";
  REQUIRE(strncmp(text, start, strlen(start)) == 0);
  REQUIRE(strstr(text, "\n      2000 ") && strstr(text, "  demo::spin(unsigned long)\n"));
}
