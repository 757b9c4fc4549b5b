// prof_set_sync waits for a real asynchronous device, at both ends of a range, until it is removed.
// REQUIRES: opencl
// FLAGS: -O2 -lprofrt -lOpenCL
// EXPECT: 1 waits
// EXPECT: 1 afterwards
// EXPECT: 1 does_not_wait
// TIME: 30 waits
// TIME: 0 afterwards
// TIME: 0 does_not_wait
// STDOUT: done
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <prof/prof.h>
#include <stdlib.h>

#include "testing.h"

static cl_command_queue queue;
static cl_kernel kernel;
static int finishes;
static const char *label_after_finish;

static void finish(void *command_queue) {
  clFinish(command_queue);
  finishes++;
  if (label_after_finish) may_begin(label_after_finish);
  label_after_finish = NULL;
}

static cl_event launch(cl_ulong rounds) {
  cl_event event;
  size_t one = 1;
  REQUIRE(clSetKernelArg(kernel, 0, sizeof rounds, &rounds) == CL_SUCCESS);
  REQUIRE(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, &event));
  clFlush(queue);
  return event;
}

static cl_int status_of(cl_event event) {
  cl_int status;
  REQUIRE(!clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
  return status;
}

static void start_device(void) {
  const char *source = "kernel void spin(ulong rounds) {"
                       "  for (volatile ulong i = 0; i < rounds; i++) {}"
                       "}";
  cl_platform_id platform;
  cl_device_id device;
  setenv("POCL_CACHE_DIR", "pocl-cache", 1);
  REQUIRE(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
  REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  REQUIRE(clBuildProgram(program, 1, &device, "", NULL, NULL) == CL_SUCCESS);
  kernel = clCreateKernel(program, "spin", NULL);
  launch(1);
  clFinish(queue);
}

// No processor counts this far in 30 ms.
enum { ROUNDS = 300000000 };

PROF static cl_event waits(void) { return launch(ROUNDS); }
PROF static cl_event does_not_wait(void) { return launch(ROUNDS); }
PROF static void afterwards(void) {}

int main(void) {
  start_device();
  prof_set_sync(finish, queue);
  may_begin("waits");
  REQUIRE(status_of(waits()) == CL_COMPLETE);
  has_ended("waits");
  cl_event earlier = launch(ROUNDS);
  label_after_finish = "afterwards";
  afterwards();
  has_ended("afterwards");
  REQUIRE(status_of(earlier) == CL_COMPLETE);
  prof_set_sync(NULL, NULL);
  finishes = 0;
  may_begin("does_not_wait");
  does_not_wait();
  has_ended("does_not_wait");
  REQUIRE(finishes == 0);
  clFinish(queue);
  puts("done");
}
