// A range holds its own kernels' time, and none of the work that was queued before it.
// FLAGS: -O2 -lcuda
// EXPECT: 1 launches
// EXPECT: 1 launches_nothing
// EXPECT: 1 marker
// EXPECT: 1 never_waits
// TIME: 20 launches
// TIME: 0 launches_nothing
// TIME: 20 marker
// TIME: 0 never_waits
#include <prof/markers.h>

#include "device.h"

static struct device device;

PROF static void launches(void) { launch(device.spin, 20, NULL); }
PROF static void launches_nothing(void) {}
__attribute__((annotate("prof.nosync"))) static void never_waits(void) {
  launch(device.spin, 200, NULL);
}

// As a host function, this runs when the work that was queued before it is done.
static void earlier_work_is_done(void *label) { may_begin(label); }

int main(void) {
  device = use_device(0);
  launch(device.spin, 200, NULL);
  CUDA(cuLaunchHostFunc(NULL, earlier_work_is_done, "launches"));
  launches();
  has_ended("launches");

  static atomic_int is_released;
  hold_stream(NULL, &is_released);
  may_begin("never_waits");
  never_waits();
  has_ended("never_waits");
  is_released = 1;

  CUDA(cuLaunchHostFunc(NULL, earlier_work_is_done, "launches_nothing"));
  launches_nothing();
  has_ended("launches_nothing");

  may_begin("marker");
  print("marker", true);
  launch(device.spin, 20, NULL);
  print("marker", false);
  has_ended("marker");
}
