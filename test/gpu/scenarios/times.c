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

static void read_clock(void *milliseconds) { *(double *)milliseconds = now_ms(); }

int main(void) {
  device = use_device(0);
  CUDA(cuEventCreate(&start, 0));
  CUDA(cuEventCreate(&end, 0));
  double earliest_begin;
  launch(device.spin, 50, NULL);
  CUDA(cuLaunchHostFunc(NULL, read_clock, &earliest_begin));
  timed();
  double latest_end = now_ms();
  float by_events;
  CUDA(cuEventElapsedTime(&by_events, start, end));
  const char *text = report(0);
  expect_within(text, "timed", "Total", 0.99 * by_events, with_error(latest_end - earliest_begin));
  expect_within(text, "timed", "Device", 19.9, 1.01 * by_events);
}
