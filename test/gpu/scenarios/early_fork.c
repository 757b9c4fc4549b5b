// A child that is forked before CUDA starts has GPU figures of its own, as has its parent.
// ENV: PROF_GPU=1
#include <sys/wait.h>

#include "device.h"
#include "scenario.h"

PROF static void launches(struct device device, int count) {
  while (count--) launch(device.spin, 1, NULL);
}

int main(void) {
  int status;
  pid_t child = fork();
  REQUIRE(child == 0 || (waitpid(child, &status, 0) == child && status == 0));
  int count = child ? 3 : 2;
  launches(use_device(0), count);
  expect(report(0), "launches", "Kernels", count);
}
