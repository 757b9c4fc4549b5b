// The figures that say why a range is slow, with no waits, against the host's clock, CUDA's events
// and what the driver says of a kernel.
// ENV: PROF_GPU=1 PROF_SYNC=none
#include "device.h"
#include "scenario.h"

enum { PINNED_BYTES = 64 * MIB, DYNAMIC_SHARED_BYTES = 1024 };

static struct device device;
static CUevent before, after;

PROF static void starving(void) { sleep_ms(50); }

PROF static void spinning(void) {
  uint64_t nanoseconds = 100000000;
  CUDA(cuLaunchKernel(device.spin, 3, 2, 1, 8, 4, 1, DYNAMIC_SHARED_BYTES, NULL,
                      (void *[]){&nanoseconds}, NULL));
  CUDA(cuStreamSynchronize(NULL));
}

PROF static void allocating(void **pinned, CUdeviceptr *block) {
  CUDA(cuMemAllocHost(pinned, PINNED_BYTES));
  CUDA(cuMemAlloc(block, PINNED_BYTES));
}

PROF static void uploading(CUdeviceptr block) {
  static char pageable[MIB];
  CUDA(cuMemcpyHtoDAsync(block, pageable, MIB, NULL));
  CUDA(cuStreamSynchronize(NULL));
}

PROF static void queueing(CUstream stream) {
  for (int i = 0; i < 3; i++) launch(device.spin, 10, stream);
}

/* The work is queued on a stream that is held, so the events see none of the host's delays. */
static CUstream held;
static atomic_int is_released;

static void hold(void) {
  is_released = 0;
  hold_stream(held, &is_released);
  CUDA(cuEventRecord(before, held));
}

static double release_and_time(void) {
  float milliseconds;
  CUDA(cuEventRecord(after, held));
  is_released = 1;
  CUDA(cuStreamSynchronize(held));
  CUDA(cuEventElapsedTime(&milliseconds, before, after));
  return milliseconds;
}

/* The number that ends at the text's first `what`, or -1. */
static double number_before(const char *text, const char *what) {
  const char *start = strstr(text, what);
  while (start && start[-1] != ' ') start--;
  return start ? strtod(start, NULL) : -1;
}

static void expect_shape(const char *text) {
  static const char sizes[] = " 3x2       8x4 ";
  int registers, static_bytes;
  CUDA(cuFuncGetAttribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, device.spin));
  CUDA(cuFuncGetAttribute(&static_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, device.spin));
  const char *row = strstr(text, sizes);
  check("spin", "grid and block", row != NULL, 1, 1);
  if (!row) return;
  /* A launch may be given more registers than the kernel needs. */
  check("spin", "registers", strtod(row + strlen(sizes), NULL), registers, registers + 15);
  double shared = (static_bytes + DYNAMIC_SHARED_BYTES) / 1024.;
  check("spin", "shared KiB", number_before(row, "KiB"), shared - 0.001, shared + 0.001);
}

int main(void) {
  void *pinned;
  CUdeviceptr block;
  device = use_device(0);
  CUDA(cuStreamCreate(&held, CU_STREAM_NON_BLOCKING));
  CUDA(cuEventCreate(&before, 0));
  CUDA(cuEventCreate(&after, 0));
  launch(device.spin, 0, NULL); /* the first launch loads the kernel */
  double start = now_ms();
  allocating(&pinned, &block);
  double allocation_ms = now_ms() - start;
  uploading(block);
  start = now_ms();
  spinning();
  double spun = now_ms();
  starving();
  double starved = now_ms();
  hold();
  queueing(held);
  double kernels_ms = release_and_time();
  hold();
  CUDA(cuMemcpyDtoHAsync(pinned, block, PINNED_BYTES, held));
  double bandwidth = PINNED_BYTES / release_and_time() / 1e6;

  const char *text = report(0), *table = strstr(text, "\nGPU time:");
  REQUIRE(table);
  expect_within(table, "starving", "Idle", 49.9, with_error(starved - spun));
  expect_within(table, "spinning", "Idle", 0, with_error(spun - start) - 99);
  expect_within(table, "spinning", "DeviceSpan", 99.9, 102);
  check_on_hardware("spinning", "time in launches and waits over Total",
                    (figure(table, "spinning", "Launch") + figure(table, "spinning", "Wait")) /
                        figure(table, "spinning", "Total"),
                    0.98, 1.01);
  expect_within(table, "allocating", "Alloc", 1e-6, with_error(allocation_ms));
  check_on_hardware("allocating", "Alloc over the host's clock",
                    figure(table, "allocating", "Alloc") / allocation_ms, 0.95, 1.01);

  expect(table, "queueing", "Wait", 0);
  expect_within(table, "queueing", "DeviceSpan", 29.9, with_error(kernels_ms));
  check_on_hardware("queueing", "DeviceSpan over that of CUDA events",
                    figure(table, "queueing", "DeviceSpan") / kernels_ms, 0.98, 1.02);

  expect_shape(text);
  check("uploading", "a pageable copy", strstr(text, "copy to device, pageable") != NULL, 1, 1);
  double reported = number_before(text, "GB/s  copy to host, pinned");
  check("a pinned copy", "GB/s", reported, bandwidth - 0.1, 1e4);
  check_on_hardware("a pinned copy", "bandwidth over that by CUDA events", reported / bandwidth,
                    0.98, 1.05);
}
