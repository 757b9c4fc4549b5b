// The bounds that the scenarios apply only on hardware do tell right from wrong. This program does
// not load the simulator, so they apply.
// RUN: %clang -O2 %s -o %t %link && env GPU_TEST_GOES_ON=1 %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=WRONG
// CHECK: right: time over that of CUDA events of close
// CHECK: WRONG: time over that of CUDA events of long is 1.03
// CHECK: right: cost over that of two syncs
// CHECK: WRONG: cost over that of two syncs
//
// Outside the hardware suite, the first wrong figure ends a scenario.
// RUN: not %t
#include "../scenarios/scenario.h"

static void quick(void) { __asm__ volatile(""); }

static void slow(void) {
  for (double end = now_ms() + 0.002; now_ms() < end;) {}
}

int main(void) {
  expect_as_events("close", 1.019, 1);
  expect_as_events("long", 1.03, 1);
  expect_cheap(quick, slow);
  expect_cheap(slow, quick);
}
