// A quiet thread's buffer comes long after a busy thread's, and its records still find their
// ranges. So do those of a graph that fills one buffer and runs over into the next, and those that
// share a buffer with a kernel that outlasts everything.
// RUN: %clang -O2 %plugin %s -o %t -lcuda -pthread %link
// RUN: env PROF_GPU=1 PROF_SYNC=none %t 2>&1 | not grep prof:
#include <pthread.h>

#include "../scenarios/scenario.h"
#include "device.h"

enum { GRAPH_KERNELS = 7000, BUSY_LAUNCHES = 1000000 };

static struct device device;

PROF static void quiet(void) { launch(device.spin, 1, NULL); }
PROF static void replay(CUgraphExec graph) { CUDA(cuGraphLaunch(graph, NULL)); }
PROF static void held_up(CUstream stream) { launch(device.spin, 0, stream); }
PROF static void busy(void) { launch(device.spin, 0, NULL); }

static void *be_quiet(void *stream) {
  CUgraph graph;
  CUgraphExec ready;
  CUDA(cuCtxSetCurrent(device.context));
  CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  for (int i = 0; i < GRAPH_KERNELS; i++) launch(device.spin, 0, stream);
  CUDA(cuStreamEndCapture(stream, &graph));
  CUDA(cuGraphInstantiate(&ready, graph, 0));
  replay(ready);
  for (int i = 0; i < 10; i++) quiet();
  return NULL;
}

int main(void) {
  static atomic_int is_released;
  pthread_t thread;
  CUstream stream;
  device = use_device(0);
  CUDA(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  REQUIRE(pthread_create(&thread, NULL, be_quiet, stream) == 0 && pthread_join(thread, NULL) == 0);
  hold_stream(stream, &is_released);
  held_up(stream);
  for (int i = 0; i < BUSY_LAUNCHES; i++) busy();
  is_released = 1;
  CUDA(cuCtxSynchronize());

  const char *text = report(0);
  expect(text, "quiet", "Kernels", 10);
  expect_within(text, "quiet", "Device", 10, with_error(10));
  expect(text, "replay", "Kernels", GRAPH_KERNELS);
  expect(text, "held_up", "Kernels", 1);
  expect(text, "busy", "Kernels", BUSY_LAUNCHES);
  _exit(0);
}
