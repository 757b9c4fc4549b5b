// A child that is forked before CUDA starts has GPU figures, as do its own such children and its
// parent. One that never uses the GPU ends cleanly.
// RUN: %clang %plugin %s -o %t -lcuda
// RUN: env PROF_GPU=1 %t 2>&1 | FileCheck %s --implicit-check-not=prof:
// CHECK: idle 1
// CHECK: launches 1 {{.*}} 3 3.0ms
// CHECK: launches 1 {{.*}} 2 2.0ms
// CHECK: launches 1 {{.*}} 1 1.0ms
#include <sys/wait.h>

#include "device.h"

PROF static void idle(void) {}

PROF static void launches(struct device device, int count) {
  while (count--) launch(device.spin, 1, NULL);
}

static int is_child(void) {
  int status = 0;
  pid_t child = fork();
  REQUIRE(child == 0 || (waitpid(child, &status, 0) == child && status == 0));
  return child == 0;
}

int main(void) {
  if (is_child()) {
    idle();
    return 0;
  }
  int generation = 1;
  while (generation < 3 && is_child()) generation++;
  launches(use_device(0), generation);
}
