// Not a scenario: the marked library that pytorch.py calls. It needs none of PyTorch's headers,
// since it is given the stream.
// FLAGS: -shared -fPIC
#include "device.h"
#include "scenario.h"

static struct device device;

void start(void) { device = use_device(0); }

PROF void eager(CUstream stream, int milliseconds) { launch(device.spin, milliseconds, stream); }
PROF void captured(CUstream stream, int milliseconds) { launch(device.spin, milliseconds, stream); }
PROF void replay(void (*launch_graph)(void)) { launch_graph(); }
PROF void bystander(void) {}

double figure_now(const char *label, const char *heading) {
  return figure(report(0), label, heading);
}
