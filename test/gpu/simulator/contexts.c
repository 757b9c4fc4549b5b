#include "contexts.h"

#include <cudaProfiler.h>

enum { DEEPEST_STACK = 8 };

static struct CUctx_st primaries[DEVICES];
static _Thread_local CUcontext stack[DEEPEST_STACK];
static _Thread_local int top, profilers_pushes, profilers_retains;

CUcontext contexts_current(void) { return stack[top]; }

void contexts_check_nothing_borrowed(const char *function) {
  if (profilers_pushes) violation(function, "changed the current context");
  if (profilers_retains) violation(function, "leaked a retain");
}

EXPORTED CUresult cuDeviceGetCount(int *count) {
  BEGIN_CALL(NEEDS_INIT);
  *count = DEVICES;
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  BEGIN_CALL(NEEDS_INIT);
  *device = ordinal;
  return end_call(&call, ordinal < DEVICES ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE);
}

EXPORTED CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
  BEGIN_CALL(NEEDS_INIT);
  *flags = 0;
  *active = primaries[device].is_active;
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  BEGIN_CALL(NEEDS_INIT);
  CUcontext primary = *context = &primaries[device];
  if (call.is_profilers && !primary->is_active) violation(__func__, "created a context");
  primary->device = device;
  primary->is_active = true;
  primary->retains++;
  primary->default_stream.context = primary;
  profilers_retains += call.is_profilers;
  return end_call(&call, CUDA_SUCCESS);
}

static void destroy(CUcontext context) {
  wait_for_context(context);
  if (simulator_tracer) simulator_tracer->on_destroy(context);
  context->is_active = false;
  context->sticky_error = CUDA_SUCCESS;
}

EXPORTED CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  BEGIN_CALL(NEEDS_INIT);
  profilers_retains -= call.is_profilers;
  if (--primaries[device].retains == 0) destroy(&primaries[device]);
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  BEGIN_CALL(NEEDS_INIT);
  destroy(&primaries[device]);
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuCtxGetCurrent(CUcontext *context) {
  BEGIN_CALL(NEEDS_INIT);
  *context = stack[top];
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuCtxGetDevice(CUdevice *device) {
  BEGIN_CALL(NEEDS_CONTEXT);
  *device = call.context->device;
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuCtxSetCurrent(CUcontext context) {
  BEGIN_CALL(NEEDS_INIT);
  if (call.is_profilers) violation(__func__, "changed the current context");
  stack[top] = context;
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuCtxPushCurrent(CUcontext context) {
  BEGIN_CALL(NEEDS_INIT);
  stack[++top] = context;
  profilers_pushes += call.is_profilers;
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuCtxPopCurrent(CUcontext *context) {
  BEGIN_CALL(NEEDS_INIT);
  if (!top) return end_call(&call, CUDA_ERROR_INVALID_CONTEXT);
  *context = stack[top--];
  profilers_pushes -= call.is_profilers;
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuCtxSynchronize(void) {
  BEGIN_CALL(NEEDS_CONTEXT);
  return end_call(&call, wait_for_context(call.context));
}

EXPORTED CUresult cuProfilerStart(void) {
  BEGIN_CALL(NEEDS_CONTEXT);
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuProfilerStop(void) {
  BEGIN_CALL(NEEDS_CONTEXT);
  return end_call(&call, CUDA_SUCCESS);
}
