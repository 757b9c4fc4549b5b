// A range holds its own kernels' time, and none of the work that was queued before it.
// FLAGS: -O2 -lcuda
// EXPECT: 1 launches
// EXPECT: 1 launches_nothing
// EXPECT: 1 marker
// EXPECT: 1 never_waits
// TIME: 20 190 launches
// TIME: 0 100 launches_nothing
// TIME: 20 190 marker
// TIME: 0 100 never_waits
#include <prof/markers.h>

#include "device.h"

static struct device device;

PROF static void launches(void) { launch(device.spin, 20, NULL); }
PROF static void launches_nothing(void) {}
__attribute__((annotate("prof.nosync"))) static void never_waits(void) {
  launch(device.spin, 200, NULL);
}

int main(void) {
  device = use_device(0);
  launch(device.spin, 200, NULL);
  launches();
  never_waits();
  launches_nothing();
  print("marker", true);
  launch(device.spin, 20, NULL);
  print("marker", false);
}
