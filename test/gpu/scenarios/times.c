// A range's Total and Device agree with CUDA's own events, and earlier work is not charged to it.
// ENV: PROF_GPU=1
#include "device.h"
#include "scenario.h"

static struct device device;
static CUevent start, end;

PROF static void timed(void) {
  CUDA(cuEventRecord(start, NULL));
  launch(device.spin, 20, NULL);
  CUDA(cuEventRecord(end, NULL));
}

int main(void) {
  device = use_device(0);
  CUDA(cuEventCreate(&start, 0));
  CUDA(cuEventCreate(&end, 0));
  float by_events;
  const char *text;
  // A busy host can delay any one reading, but a mistake would spoil them all.
  int attempts = 30;
  do {
    prof_reset();
    launch(device.spin, 50, NULL);
    timed();
    CUDA(cuEventElapsedTime(&by_events, start, end));
    text = report(0);
  } while (figure(text, "timed", "Total") > by_events + 2 && --attempts);
  expect_within(text, "timed", "Total", 0.99 * by_events, by_events + 2);
  expect_within(text, "timed", "Device", 19.9, 1.01 * by_events);
  printf("events %.3f ms, Total %.3f ms, Device %.3f ms\n", by_events,
         figure(text, "timed", "Total"), figure(text, "timed", "Device"));
}
