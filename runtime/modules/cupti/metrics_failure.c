#include "metrics_failure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

bool metrics_fail(struct hw_failure *failure, int error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(failure->message, sizeof failure->message, format, arguments);
  va_end(arguments);
  failure->error = error;
  return false;
}

bool metrics_fail_for_memory(struct hw_failure *failure) {
  return metrics_fail(failure, ENOMEM, "out of memory; free some, or ask for fewer metrics");
}

struct explanation {
  int error;
  const char *cause, *remedy;
};

static struct explanation explain(CUptiResult result) {
  switch (result) {
  case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
    return (struct explanation){EACCES, "this user may not read the GPU's counters",
                                "run with CAP_PERFMON or CAP_SYS_ADMIN, or load the nvidia module "
                                "with NVreg_RestrictProfilingToAdminUsers=0"};
  case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES:
    return (struct explanation){EACCES, "the hypervisor withholds the GPU's counters",
                                "have profiling enabled for this virtual machine"};
  case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
  case CUPTI_ERROR_HARDWARE_BUSY:
  case CUPTI_ERROR_DISABLED:
  case CUPTI_ERROR_OLD_PROFILER_API_INITIALIZED:
    return (struct explanation){EBUSY, "another tool holds CUPTI or the GPU's counters",
                                "run without Nsight, cuda-gdb or another profiler, and pause DCGM"};
  case CUPTI_ERROR_NOT_SUPPORTED:
  case CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED:
  case CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED:
  case CUPTI_ERROR_CMP_DEVICE_NOT_SUPPORTED:
  case CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED:
  case CUPTI_ERROR_SLI_DEVICE_NOT_SUPPORTED:
  case CUPTI_ERROR_WSL_DEVICE_NOT_SUPPORTED:
    return (struct explanation){ENOTSUP, "CUPTI cannot profile this GPU as it is set up",
                                "use a whole GPU, Turing or later, outside a virtual machine"};
  case CUPTI_ERROR_INVALID_CHIP_NAME:
  case CUPTI_ERROR_API_NOT_IMPLEMENTED:
    return (struct explanation){ENOTSUP, "this CUPTI lacks the range profiler for this GPU",
                                "use a toolkit that supports the GPU, CUDA 12.8 or later"};
  case CUPTI_ERROR_NOT_INITIALIZED:
    return (struct explanation){ENOTSUP, "CUPTI could not start",
                                "check that the driver is as new as the toolkit, and that "
                                "libnvperf_host.so lies beside CUPTI"};
  case CUPTI_ERROR_OUT_OF_MEMORY:
    return (struct explanation){ENOMEM, "CUPTI ran out of memory",
                                "free some, or ask for fewer metrics"};
  default:
    return (struct explanation){EIO, "CUPTI failed",
                                "check that no other profiler is running, and that the driver is "
                                "as new as the toolkit"};
  }
}

bool metrics_check(const char *function, CUptiResult result, struct hw_failure *failure) {
  if (result == CUPTI_SUCCESS) return true;
  struct explanation explanation = explain(result);
  return metrics_fail(failure, explanation.error, "%s (error %d from %s); %s", explanation.cause,
                      (int)result, function, explanation.remedy);
}
