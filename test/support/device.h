/* Kernels for the GPU tests, through the driver API alone, so that the same program runs on the
 * simulator and on hardware. */
#ifndef DEVICE_H
#define DEVICE_H

#include <stdatomic.h>
#include <stdint.h>

#include <cuda.h>

#include "testing.h"

NOT_PROFILED static inline int driver_succeeded(CUresult result) {
  if (result != CUDA_SUCCESS) fprintf(stderr, "CUDA error %d\n", result);
  return result == CUDA_SUCCESS;
}

#define CUDA(call) REQUIRE(driver_succeeded(call))

/* The symbol of `demo::spin(unsigned long)`, which runs for so many nanoseconds. */
#define SPIN_KERNEL "_ZN4demo4spinEm"

static const char device_code[] = ".version 7.0\n.target sm_60\n.address_size 64\n"
                                  ".visible .entry " SPIN_KERNEL "(.param .u64 ns) {\n"
                                  "  .reg .u64 now, until; .reg .pred early;\n"
                                  "  ld.param.u64 until, [ns];\n"
                                  "  mov.u64 now, %globaltimer;\n"
                                  "  add.u64 until, until, now;\n"
                                  "again:\n"
                                  "  mov.u64 now, %globaltimer;\n"
                                  "  setp.lt.u64 early, now, until;\n"
                                  "  @early bra again;\n"
                                  "  ret;\n"
                                  "}\n"
                                  ".visible .entry fault(.param .u64 address) {\n"
                                  "  .reg .u64 where;\n"
                                  "  ld.param.u64 where, [address];\n"
                                  "  st.global.u64 [where], where;\n"
                                  "  ret;\n"
                                  "}\n";

struct device {
  CUcontext context;
  CUfunction spin, fault;
};

/* Makes the device's primary context the thread's current one. */
NOT_PROFILED static inline struct device use_device(int ordinal) {
  struct device device;
  CUdevice handle;
  CUmodule module;
  CUDA(cuInit(0));
  CUDA(cuDeviceGet(&handle, ordinal));
  CUDA(cuDevicePrimaryCtxRetain(&device.context, handle));
  CUDA(cuCtxSetCurrent(device.context));
  CUDA(cuModuleLoadData(&module, device_code));
  CUDA(cuModuleGetFunction(&device.spin, module, SPIN_KERNEL));
  CUDA(cuModuleGetFunction(&device.fault, module, "fault"));
  return device;
}

NOT_PROFILED static inline void launch(CUfunction kernel, uint64_t milliseconds, CUstream stream) {
  uint64_t nanoseconds = milliseconds * 1000000;
  void *parameters[] = {&nanoseconds};
  CUDA(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, parameters, NULL));
}

NOT_PROFILED static inline void wait_for_release(void *is_released) {
  while (!atomic_load((atomic_int *)is_released)) sleep_ms(1);
}

/* The stream does no further work until the flag is set. A range that wrongly waits for it hangs,
 * so a test can show that none does without timing anything. */
NOT_PROFILED static inline void hold_stream(CUstream stream, atomic_int *is_released) {
  CUDA(cuLaunchHostFunc(stream, wait_for_release, is_released));
}

#endif
