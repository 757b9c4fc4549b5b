// Queues work on both devices inside a range, with the first one current.
#include <stdbool.h>

#include "device.h"

PROF static void on_both(struct device first, struct device second) {
  CUDA(cuCtxSetCurrent(second.context));
  launch(second.spin, 200, NULL);
  CUDA(cuCtxSetCurrent(first.context));
  launch(first.spin, 20, NULL);
}

void use_two_devices(bool holds_second) {
  static atomic_int is_released;
  struct device second = use_device(1);
  if (holds_second) hold_stream(NULL, &is_released);
  struct device first = use_device(0);
  may_begin("on_both");
  on_both(first, second);
  has_ended("on_both");
  is_released = 1;
  CUcontext current;
  CUDA(cuCtxGetCurrent(&current));
  REQUIRE(current == first.context);
}
