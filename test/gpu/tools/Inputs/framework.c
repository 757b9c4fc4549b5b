/* Stands in for libtorch_cuda.so, and is built without the plugin. It captures on a non-blocking
 * stream through cudart, and its profiler needs CUPTI's one subscriber. */
#include <cupti.h>

#include "device.h"

static CUstream side_stream;
static CUgraph graph;
static int launches;

void synchronize(void) {
  if (!side_stream) {
    use_device(0);
    CUDA(cuStreamCreate(&side_stream, CU_STREAM_NON_BLOCKING));
  }
  CUDA(cuCtxSynchronize());
}

CUstream begin_capture(void) {
  REQUIRE(cudaStreamBeginCapture(side_stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
  return side_stream;
}

int end_capture(void) { return cudaStreamEndCapture(side_stream, &graph); }

void launch_graph(void) {
  CUgraphExec ready;
  CUDA(cuGraphInstantiate(&ready, graph, 0));
  CUDA(cuGraphLaunch(ready, side_stream));
}

static void count_launch(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                         const void *call) {
  (void)unused;
  launches += domain == CUPTI_CB_DOMAIN_DRIVER_API &&
              id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel &&
              ((const CUpti_CallbackData *)call)->callbackSite == CUPTI_API_ENTER;
}

void start_profiler(void) {
  CUpti_SubscriberHandle subscriber;
  if (cuptiSubscribe(&subscriber, count_launch, NULL) == CUPTI_SUCCESS)
    cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
}

void stop_cupti(void) { cuptiFinalize(); }

int profiled_launches(void) { return launches; }
