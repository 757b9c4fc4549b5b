// Threads that fill many buffers of records lose none, and nor does a quiet thread, whose buffer
// never fills and so comes last.
// ENV: PROF_GPU=1 PROF_SYNC=none
// SLOW
#include <pthread.h>

#include "device.h"
#include "scenario.h"

enum { BUSY_THREADS = 4, QUIET_LAUNCHES = 3 };

static struct device device;
static int launches_each;

PROF static void quiet(void) { launch(device.spin, 1, NULL); }
PROF static void busy(CUstream stream) { launch(device.spin, 0, stream); }

static void *keep_launching(void *unused) {
  CUstream stream;
  CUDA(cuCtxSetCurrent(device.context));
  CUDA(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  for (int i = 0; i < launches_each; i++) busy(stream);
  return unused;
}

int main(void) {
  device = use_device(0);
  launches_each = is_simulated() ? 10000 : 250000;
  for (int i = 0; i < QUIET_LAUNCHES; i++) quiet();
  pthread_t threads[BUSY_THREADS];
  for (int i = 0; i < BUSY_THREADS; i++)
    REQUIRE(pthread_create(&threads[i], NULL, keep_launching, NULL) == 0);
  for (int i = 0; i < BUSY_THREADS; i++) pthread_join(threads[i], NULL);
  CUDA(cuCtxSynchronize());

  const char *text = report(0);
  expect(text, "busy", "Kernels", BUSY_THREADS * launches_each);
  expect(text, "quiet", "Kernels", QUIET_LAUNCHES);
  expect_within(text, "quiet", "Device", 0.98 * QUIET_LAUNCHES, 1.02 * QUIET_LAUNCHES);
}
