// With PROF_SYNC=none a range holds only the launch.
// FLAGS: -O2 -lcuda
// ENV: PROF_SYNC=none
// EXPECT: 1 launches
// TIME: 0 5 launches
#include "device.h"

PROF static void launches(struct device device) { launch(device.spin, 20, NULL); }

int main(void) {
  struct device device = use_device(0);
  launch(device.spin, 0, NULL);
  launches(device);
  CUDA(cuCtxSynchronize());
}
