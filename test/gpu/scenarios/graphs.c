// A graph's kernels belong to the range that launched the graph, each time that it does.
// ENV: PROF_GPU=1 PROF_TRACE=trace.json
// ENV: PROF_GPU=1 PROF_SYNC=none
#include "device.h"
#include "scenario.h"

enum { NODES = 3, NODE_MS = 2, REPLAYS = 20 };

PROF static void once(CUgraphExec graph, CUstream stream) { CUDA(cuGraphLaunch(graph, stream)); }
PROF static void often(CUgraphExec graph, CUstream stream) { CUDA(cuGraphLaunch(graph, stream)); }

int main(void) {
  struct device device = use_device(0);
  CUstream stream;
  CUgraph graph;
  CUgraphExec ready;
  CUDA(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  for (int i = 0; i < NODES; i++) launch(device.spin, NODE_MS, stream);
  CUDA(cuStreamEndCapture(stream, &graph));
  CUDA(cuGraphInstantiate(&ready, graph, 0));
  once(ready, stream);
  for (int i = 0; i < REPLAYS; i++) often(ready, stream);
  CUDA(cuCtxSynchronize());

  const char *text = report(0);
  double spun_ms = REPLAYS * NODES * NODE_MS;
  expect(text, "once", "Kernels", NODES);
  expect(text, "often", "Kernels", REPLAYS * NODES);
  expect_within(text, "often", "Device", 0.98 * spun_ms, 1.02 * spun_ms);
}
