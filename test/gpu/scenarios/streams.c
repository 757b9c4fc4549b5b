// With no waits, a pipeline is not stalled, each range still gets its own kernels, and time in
// which two streams overlap counts once. A query loses nothing of the running kernels. A report
// counts them, and their time is then unknown.
// ENV: PROF_GPU=1 PROF_SYNC=none
#include "device.h"
#include "scenario.h"

static struct device device;

PROF static void first(CUstream stream) { launch(device.spin, 1000, stream); }
PROF static void second(CUstream stream) { launch(device.spin, 800, stream); }
PROF static void unfinished(CUstream stream) { launch(device.spin, 1, stream); }

PROF static void both(CUstream streams[2]) {
  first(streams[0]);
  second(streams[1]);
}

int main(void) {
  device = use_device(0);
  CUstream streams[2];
  for (int i = 0; i < 2; i++) CUDA(cuStreamCreate(&streams[i], CU_STREAM_NON_BLOCKING));
  launch(device.spin, 0, streams[0]);
  static atomic_int is_released;
  for (int i = 0; i < 2; i++) hold_stream(streams[i], &is_released);
  double before_range = now_ms();
  both(streams);
  double after_range = now_ms();
  REQUIRE(prof_query("first", &(struct prof_stats){.size = sizeof(struct prof_stats)}) == 0);
  double before_kernels = now_ms();
  is_released = 1;
  CUDA(cuCtxSynchronize());
  double after_kernels = now_ms();
  const char *text = report(0);
  expect_within(text, "both", "Total", 0, with_error(after_range - before_range));
  expect_within(text, "first", "Device", 999, 1010);
  expect_within(text, "second", "Device", 799, 810);
  expect_within(text, "both", "Device", 999, with_error(after_kernels - before_kernels));
  // Tracing must not make a real device run one kernel at a time. The simulator's streams are
  // threads, which may start late, so it checks the calls of CUPTI instead.
  if (!is_simulated()) expect_within(text, "both", "Device", 999, 1700);
  expect(text, "both", "Kernels", 2);

  is_released = 0;
  hold_stream(streams[0], &is_released);
  unfinished(streams[0]);
  text = report(0);
  is_released = 1;
  CUDA(cuCtxSynchronize());
  expect(text, "unfinished", "Kernels", 1);
  expect(text, "unfinished", "Device", -1);
}
