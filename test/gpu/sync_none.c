// With PROF_SYNC=none a range holds only the launch.
// FLAGS: -O2 -lcuda
// ENV: PROF_SYNC=none
// EXPECT: 1 launches
// TIME: 0 launches
#include "device.h"

PROF static void launches(struct device device) { launch(device.spin, 20, NULL); }

int main(void) {
  struct device device = use_device(0);
  static atomic_int is_released;
  launch(device.spin, 0, NULL);
  hold_stream(NULL, &is_released);
  may_begin("launches");
  launches(device);
  has_ended("launches");
  is_released = 1;
  CUDA(cuCtxSynchronize());
}
