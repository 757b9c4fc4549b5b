// The figures that say why a range is slow: the devices' clock agrees with the host's, and CUPTI's
// records give a launch's shape and a copy's kind of memory.
// ENV: PROF_GPU=1 PROF_SYNC=none
#include "device.h"
#include "scenario.h"

static struct device device;

PROF static void starving(void) { sleep_ms(50); }

PROF static void spinning(void) {
  uint64_t nanoseconds = 100000000;
  CUDA(cuLaunchKernel(device.spin, 3, 2, 1, 8, 4, 1, 1024, NULL, (void *[]){&nanoseconds}, NULL));
  CUDA(cuStreamSynchronize(NULL));
}

PROF static void copying(CUdeviceptr block, const void *pageable, void *pinned) {
  CUDA(cuMemcpyHtoDAsync(block, pageable, MIB, NULL));
  CUDA(cuMemcpyDtoHAsync(pinned, block, MIB, NULL));
  CUDA(cuStreamSynchronize(NULL));
}

static void expect_text(const char *text, const char *part) {
  check(part, "presence", strstr(text, part) != NULL, 1, 1);
}

int main(void) {
  static char pageable[MIB];
  void *pinned;
  CUdeviceptr block;
  device = use_device(0);
  CUDA(cuMemAllocHost(&pinned, MIB));
  CUDA(cuMemAlloc(&block, MIB));
  copying(block, pageable, pinned);
  double start = now_ms();
  spinning();
  double spun = now_ms();
  starving();
  double starved = now_ms();

  const char *text = report(0), *table = strstr(text, "\nGPU time:");
  REQUIRE(table);
  expect_within(table, "starving", "Idle", 49.9, with_error(starved - spun));
  expect_within(table, "spinning", "Idle", 0, with_error(spun - start) - 99);
  expect_within(table, "spinning", "DeviceSpan", 99.9, 102);
  check_on_hardware("spinning", "time in launches and waits over Total",
                    (figure(table, "spinning", "Launch") + figure(table, "spinning", "Wait")) /
                        figure(table, "spinning", "Total"),
                    0.98, 1.01);
  expect_text(text, " 3x2       8x4 ");
  expect_text(text, "copy to device, pageable");
  expect_text(text, "copy to host, pinned");
}
