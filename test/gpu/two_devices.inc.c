// Queues work on both devices inside a range, with the first one current.
#include "device.h"

PROF static void on_both(struct device first, struct device second) {
  CUDA(cuCtxSetCurrent(second.context));
  launch(second.spin, 200, NULL);
  CUDA(cuCtxSetCurrent(first.context));
  launch(first.spin, 20, NULL);
}

void use_two_devices(void) {
  struct device second = use_device(1), first = use_device(0);
  on_both(first, second);
  CUcontext current;
  CUDA(cuCtxGetCurrent(&current));
  REQUIRE(current == first.context);
}
