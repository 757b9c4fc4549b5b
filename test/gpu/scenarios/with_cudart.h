/* Ground truth from CUDA's runtime library, which does not run on the simulator. */
#ifndef WITH_CUDART_H
#define WITH_CUDART_H

#include <cuda_runtime_api.h>

#include "scenario.h"

static inline bool cudart_succeeded(cudaError_t error) {
  if (error != cudaSuccess) fprintf(stderr, "%s\n", cudaGetErrorName(error));
  return error == cudaSuccess;
}

#define CUDART(call) REQUIRE(cudart_succeeded(call))

typedef void (*stream_work)(cudaStream_t stream);

/* Does the work in a range, and returns its milliseconds by CUDA's events. */
static inline double run_in_range(const char *label, stream_work work, cudaStream_t stream) {
  cudaEvent_t start, end;
  CUDART(cudaEventCreate(&start));
  CUDART(cudaEventCreate(&end));
  prof_begin(label);
  CUDART(cudaEventRecord(start, stream));
  work(stream);
  CUDART(cudaEventRecord(end, stream));
  prof_end(label);
  float milliseconds;
  CUDART(cudaEventSynchronize(end));
  CUDART(cudaEventElapsedTime(&milliseconds, start, end));
  return milliseconds;
}

/* How many kernels a library launches for the work: those of a graph that is captured from it. */
static inline int kernels_in(stream_work work, cudaStream_t stream) {
  enum { MOST_NODES = 256 };
  cudaGraph_t graph;
  cudaGraphNode_t nodes[MOST_NODES];
  size_t count = MOST_NODES;
  CUDART(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  work(stream);
  CUDART(cudaStreamEndCapture(stream, &graph));
  CUDART(cudaGraphGetNodes(graph, nodes, &count));
  int kernels = 0;
  for (size_t i = 0; i < count; i++) {
    enum cudaGraphNodeType type;
    CUDART(cudaGraphNodeGetType(nodes[i], &type));
    kernels += type == cudaGraphNodeTypeKernel;
  }
  REQUIRE(kernels > 0);
  return kernels;
}

#endif
