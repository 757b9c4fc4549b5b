/* Streams, the threads that run their work, and capture into graphs. */
#include <cupti.h>
#include <stdlib.h>
#include <time.h>

#include "simulator.h"

/* As on a real device, a launch blocks when the queue is long. */
enum { MOST_QUEUED = 1024 };

static int queued;

static void run(const struct work *work) {
  uint64_t start = now_ns(), end = start + work->nanoseconds;
  struct timespec until = {(time_t)(end / 1000000000), (long)(end % 1000000000)};
  while (work->nanoseconds && clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL)) {}
  if (work->host_function) {
    is_in_callback = true;
    work->host_function(work->host_argument);
    is_in_callback = false;
  }
  if (simulator_tracer) simulator_tracer->on_done(work, start, end);
}

static void *serve(void *argument) {
  CUstream stream = argument;
  pthread_mutex_lock(&lock);
  for (;;) {
    while (!stream->first) pthread_cond_wait(&progress, &lock);
    struct work *work = stream->first;
    pthread_mutex_unlock(&lock);
    run(work);
    pthread_mutex_lock(&lock);
    if (work->event) *work->event = (struct CUevent_st){.time = now_ns()};
    if (work->kernel && work->kernel->faults)
      stream->context->sticky_error = CUDA_ERROR_ILLEGAL_ADDRESS;
    stream->first = work->next;
    free(work);
    if (--queued == MOST_QUEUED / 2 || !stream->first) pthread_cond_broadcast(&progress);
  }
  return NULL;
}

static void append(struct work **first, struct work **last, struct work work) {
  struct work *copy = malloc(sizeof *copy);
  *copy = work;
  copy->next = NULL;
  *(*first ? &(*last)->next : first) = copy;
  *last = copy;
}

void enqueue(CUstream stream, struct work work) {
  if (stream->capture) {
    append(&stream->capture->first, &stream->capture->last, work);
    return;
  }
  while (queued >= MOST_QUEUED) pthread_cond_wait(&progress, &lock);
  pthread_t worker;
  if (!stream->has_worker) stream->has_worker = pthread_create(&worker, NULL, serve, stream) == 0;
  if (!stream->first) pthread_cond_broadcast(&progress);
  if (simulator_tracer) simulator_tracer->on_queued(&work, stream);
  append(&stream->first, &stream->last, work);
  queued++;
}

CUstream stream_of(const struct call *call, CUstream stream) {
  bool is_default = !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
  return is_default ? &call->context->default_stream : stream;
}

static CUresult wait_for_stream(CUstream stream) {
  if (stream->capture) {
    stream->capture->is_ruined = true;
    return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  }
  while (stream->first) pthread_cond_wait(&progress, &lock);
  return stream->context->sticky_error;
}

CUresult wait_for_context(CUcontext context) {
  CUresult result = CUDA_SUCCESS;
  for (CUstream stream = &context->default_stream; stream; stream = stream->next) {
    CUresult error = wait_for_stream(stream);
    if (error) result = error;
  }
  return result;
}

EXPORTED CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  BEGIN_CALL(NEEDS_CONTEXT);
  static uint32_t last_id;
  CUstream head = &call.context->default_stream;
  *stream = malloc(sizeof **stream);
  **stream = (struct CUstream_st){.next = head->next,
                                  .context = call.context,
                                  .id = ++last_id,
                                  .is_blocking = !(flags & CU_STREAM_NON_BLOCKING)};
  head->next = *stream;
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuStreamSynchronize(CUstream stream) {
  BEGIN_CALL(NEEDS_CONTEXT);
  return end_call(&call, wait_for_stream(stream_of(&call, stream)));
}

EXPORTED CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  BEGIN_CALL_WITH(NEEDS_CONTEXT, &(cuStreamBeginCapture_v2_params){stream, mode});
  if (!stream || stream == CU_STREAM_LEGACY)
    return end_call(&call, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  if (stream->capture) return end_call(&call, CUDA_ERROR_ILLEGAL_STATE);
  stream->capture = calloc(1, sizeof *stream->capture);
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
  BEGIN_CALL_WITH(NEEDS_CONTEXT, &(cuStreamEndCapture_params){stream, graph});
  if (!stream || !stream->capture) return end_call(&call, CUDA_ERROR_ILLEGAL_STATE);
  *graph = stream->capture;
  stream->capture = NULL;
  return end_call(&call,
                  (*graph)->is_ruined ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS);
}

EXPORTED CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  BEGIN_CALL(NEEDS_CONTEXT);
  stream = stream_of(&call, stream);
  if (stream == &call.context->default_stream)
    for (CUstream other = stream->next; other; other = other->next)
      if (other->capture && other->is_blocking)
        return end_call(&call, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  *status = stream->capture ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuGraphInstantiate(CUgraphExec *ready, CUgraph graph, unsigned long long flags) {
  BEGIN_CALL(NEEDS_CONTEXT);
  *ready = (CUgraphExec)graph;
  return end_call(&call, flags ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS);
}

EXPORTED CUresult cuGraphLaunch(CUgraphExec ready, CUstream stream) {
  BEGIN_CALL(NEEDS_CONTEXT);
  for (const struct work *node = ((CUgraph)ready)->first; node; node = node->next) {
    struct work work = *node;
    work.correlation = call.correlation;
    enqueue(stream_of(&call, stream), work);
  }
  return end_call(&call, CUDA_SUCCESS);
}
