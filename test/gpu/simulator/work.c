/* What programs queue and allocate. Every kernel waits for the nanoseconds in its one parameter,
 * and the one named "fault" then leaves a sticky error. */
#include <cupti.h>
#include <stdlib.h>
#include <string.h>

#include "simulator.h"

enum { PAGEABLE_BYTES_PER_NS = 10, PINNED_BYTES_PER_NS = 25 };

static void *pinned_block; /* the latest is the only one that counts as pinned */

EXPORTED CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  BEGIN_CALL(NEEDS_CONTEXT);
  *module = (CUmodule)image;
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  BEGIN_CALL(NEEDS_CONTEXT);
  if (!strstr((const char *)module, name)) return end_call(&call, CUDA_ERROR_NOT_FOUND);
  *function = malloc(sizeof **function);
  **function = (struct CUfunc_st){strdup(name), strcmp(name, "fault") == 0};
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute,
                                     CUfunction function) {
  BEGIN_CALL(NEEDS_CONTEXT);
  *value = attribute == CU_FUNC_ATTRIBUTE_NUM_REGS            ? REGISTERS_OF_KERNELS
           : attribute == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES ? STATIC_SHARED_BYTES_OF_KERNELS
                                                              : 0;
  return end_call(&call, function && *value ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE);
}

EXPORTED CUresult cuLaunchKernel(CUfunction kernel, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned shared_bytes, CUstream stream,
                                 void **parameters, void **extra) {
  BEGIN_CALL(NEEDS_CONTEXT);
  if (!(grid_x && grid_y && grid_z && block_x && block_y && block_z) || extra)
    return end_call(&call, CUDA_ERROR_INVALID_VALUE);
  enqueue(stream_of(&call, stream),
          (struct work){.kernel = kernel,
                        .nanoseconds = *(uint64_t *)parameters[0],
                        .grid = {(int)grid_x, (int)grid_y, (int)grid_z},
                        .block = {(int)block_x, (int)block_y, (int)block_z},
                        .dynamic_shared_bytes = (int)shared_bytes,
                        .correlation = call.correlation});
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *argument) {
  BEGIN_CALL(NEEDS_CONTEXT);
  enqueue(stream_of(&call, stream),
          (struct work){.host_function = function, .host_argument = argument});
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuEventCreate(CUevent *event, unsigned flags) {
  BEGIN_CALL(NEEDS_CONTEXT);
  *event = calloc(1, sizeof **event);
  return end_call(&call, flags ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS);
}

EXPORTED CUresult cuEventRecord(CUevent event, CUstream stream) {
  BEGIN_CALL(NEEDS_CONTEXT);
  event->is_pending = true;
  enqueue(stream_of(&call, stream), (struct work){.event = event});
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  BEGIN_CALL(NEEDS_CONTEXT);
  *milliseconds = (float)(end->time - start->time) / 1e6F;
  return end_call(&call,
                  start->is_pending || end->is_pending ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS);
}

/* Nothing is stored, so any distinct address will do. */
EXPORTED CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  BEGIN_CALL_WITH(NEEDS_CONTEXT, &(cuMemAlloc_v2_params){address, bytes});
  *address = (uintptr_t)malloc(1);
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuMemFree(CUdeviceptr address) {
  BEGIN_CALL_WITH(NEEDS_CONTEXT, &(cuMemFree_v2_params){address});
  free((void *)(uintptr_t)address);
  return end_call(&call, CUDA_SUCCESS);
}

/* In a capture the memory is the graph's, and there is none until the graph runs. */
EXPORTED CUresult cuMemAllocAsync(CUdeviceptr *address, size_t bytes, CUstream stream) {
  BEGIN_CALL_WITH(NEEDS_CONTEXT, &(cuMemAllocAsync_params){address, bytes, stream});
  *address = (uintptr_t)malloc(1);
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  BEGIN_CALL_WITH(NEEDS_CONTEXT, &(cuMemFreeAsync_params){address, stream});
  free((void *)(uintptr_t)address);
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuMemAllocHost(void **address, size_t bytes) {
  BEGIN_CALL(NEEDS_CONTEXT);
  *address = pinned_block = malloc(bytes);
  return end_call(&call, CUDA_SUCCESS);
}

static struct work copy_of(const struct call *call, const void *on_host, size_t bytes,
                           bool is_to_host) {
  bool is_pinned = on_host == pinned_block;
  return (struct work){.copied_bytes = bytes,
                       .is_to_host = is_to_host,
                       .is_pinned = is_pinned,
                       .nanoseconds =
                           bytes / (is_pinned ? PINNED_BYTES_PER_NS : PAGEABLE_BYTES_PER_NS),
                       .correlation = call->correlation};
}

EXPORTED CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes,
                                    CUstream stream) {
  BEGIN_CALL(NEEDS_CONTEXT);
  if (!to || !from) return end_call(&call, CUDA_ERROR_INVALID_VALUE);
  enqueue(stream_of(&call, stream), copy_of(&call, from, bytes, false));
  return end_call(&call, CUDA_SUCCESS);
}

EXPORTED CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  BEGIN_CALL(NEEDS_CONTEXT);
  if (!to || !from) return end_call(&call, CUDA_ERROR_INVALID_VALUE);
  enqueue(stream_of(&call, stream), copy_of(&call, to, bytes, true));
  return end_call(&call, CUDA_SUCCESS);
}
