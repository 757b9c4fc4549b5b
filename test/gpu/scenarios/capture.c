// Captures survive ranges on their own thread and on another, and waiting resumes after them.
// ENV: PROF_GPU=0
// ENV: PROF_GPU=1
// ALSO-BY-LAUNCHER
#include <pthread.h>
#include <stdatomic.h>

#include "device.h"
#include "scenario.h"

enum { CAPTURES = 200 };

static struct device device;
static atomic_int is_done;

PROF static void captured(CUstream stream) { launch(device.spin, 10, stream); }
PROF static void replay(CUgraphExec graph, CUstream stream) { CUDA(cuGraphLaunch(graph, stream)); }
PROF static void bystander(void) {}

static void *keep_waiting(void *unused) {
  CUDA(cuCtxSetCurrent(device.context));
  while (!is_done) bystander();
  return unused;
}

int main(void) {
  device = use_device(0);
  CUstream stream;
  CUgraph graph;
  pthread_t thread;
  CUDA(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  REQUIRE(pthread_create(&thread, NULL, keep_waiting, NULL) == 0);
  for (int i = 0; i < CAPTURES; i++) {
    CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    captured(stream);
    captured(stream);
    CUDA(cuStreamEndCapture(stream, &graph));
  }
  is_done = 1;
  pthread_join(thread, NULL);
  REQUIRE(cuStreamBeginCapture(CU_STREAM_LEGACY, CU_STREAM_CAPTURE_MODE_GLOBAL) != CUDA_SUCCESS);

  CUgraphExec ready;
  CUDA(cuGraphInstantiate(&ready, graph, 0));
  replay(ready, stream);
  const char *text = report(0);
  expect_within(text, "replay", "Total", 20, 1e6);
  REQUIRE(strstr(text, "did not wait, during a graph capture"));
  if (strstr(text, "Kernels")) {
    expect(text, "captured", "Kernels", 0);
    expect(text, "replay", "Kernels", 2);
  }
}
