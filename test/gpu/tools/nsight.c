// Ranges reach an NVTX tool, and the switch starts and stops the CUDA profiler once it has a
// context.
// RUN: %clang -shared -fPIC %S/Inputs/nvtx_tool.c -o %t.so
// RUN: %clang %plugin %s -o %t -lcuda %link
// RUN: env NVTX_INJECTION64_PATH=%t.so %t | FileCheck %s --match-full-lines
// RUN: env NVTX_INJECTION64_PATH=%t.so PROF_SYNC=none %t | FileCheck %s --match-full-lines
// RUN: env NVTX_INJECTION64_PATH=%t.so PROF_NVTX=0 %t | count 0
#include <prof/markers.h>
#include <prof/prof.h>
#include <setjmp.h>

#include "../simulator/simulator.h"
#include "device.h"

static jmp_buf back;

PROF static void jumps(void) { longjmp(back, 1); }
PROF static void outer(void) {
  print("marker", true);
  if (!setjmp(back)) jumps();
}

int main(void) {
  prof_enable();
  use_device(0);
  REQUIRE(simulator_calls_by_profiler("cuProfilerStart") == 0);
  // CHECK: push outer
  // CHECK-NEXT: start 1 marker
  // CHECK-NEXT: push jumps
  // CHECK-NEXT: pop
  // CHECK-NEXT: pop
  outer();
  REQUIRE(simulator_calls_by_profiler("cuProfilerStart") == 1);
  // CHECK-NEXT: start 2 span
  prof_span span = prof_span_begin("span");
  // CHECK-NEXT: end 1
  print("marker", false);
  // CHECK-NEXT: end 2
  prof_span_end(span);
  // CHECK-NOT: {{.+}}
  prof_disable();
  REQUIRE(simulator_calls_by_profiler("cuProfilerStop") == 1);
  outer();
  prof_enable();
  REQUIRE(simulator_calls_by_profiler("cuProfilerStart") == 2);
}
