// Ranges of 1 ms and more are within 2% of CUDA's events, by the medians of their calls.
// ENV: PROF_GPU=0
// ENV: PROF_GPU=1
#include "device.h"
#include "scenario.h"

enum { CALLS = 15 };

static int ascending(const void *a, const void *b) {
  return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void compare(struct device device, const char *label, uint64_t milliseconds) {
  CUevent start, end;
  float by_events[CALLS];
  CUDA(cuEventCreate(&start, 0));
  CUDA(cuEventCreate(&end, 0));
  for (int i = 0; i < CALLS; i++) {
    prof_begin(label);
    CUDA(cuEventRecord(start, NULL));
    launch(device.spin, milliseconds, NULL);
    CUDA(cuEventRecord(end, NULL));
    prof_end(label);
    CUDA(cuCtxSynchronize());
    CUDA(cuEventElapsedTime(&by_events[i], start, end));
  }
  qsort(by_events, CALLS, sizeof *by_events, ascending);
  struct prof_stats stats = {.size = sizeof stats};
  REQUIRE(prof_query(label, &stats) == 0);
  expect_as_events(label, (double)stats.time_ns.median / 1e6, by_events[CALLS / 2]);
}

int main(void) {
  struct device device = use_device(0);
  compare(device, "1ms", 1);
  compare(device, "3ms", 3);
  compare(device, "20ms", 20);
}
