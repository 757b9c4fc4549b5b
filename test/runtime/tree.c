// The call tree: a node for each path, recursion folded, small branches folded, and places.
// RUN: %clang %plugin -O2 %s -o %t
// RUN: env PROF_REPORT=tree %t 2>&1 | FileCheck %s --strict-whitespace --implicit-check-not=Ranges
// RUN: env PROF_REPORT=tree PROF_SORT=label PROF_LIMIT=1 %t 2>&1 | FileCheck %s --check-prefix=CUT
// RUN: env PROF_REPORT=tree PROF_FOLD=0 %t 2>&1 | grep -c "^  tiny_" | grep -x 3
#include <prof/markers.h>

#include "testing.h"

// CHECK: Call tree:
// CHECK-NEXT: Label{{ +}}Count     Total      Self    Parent  Location
// CHECK-NEXT: {{^main +1 .* 100.0%  .*tree.c}}:[[#@LINE+35]]
// CHECK-NEXT: {{^  solve +3 .*tree.c}}:[[#@LINE+19]]
// CHECK-NEXT: {{^    wait_ms +3 }}
// CHECK-NEXT: {{^  wait_ms +1 }}
// CHECK-NEXT: {{^  start_phase +1 }}
// CHECK-NEXT: {{^    phase +1 }}
// CHECK-NEXT: {{^  phase +0 }}
// CHECK-NEXT: {{^    wait_ms +1 }}
// CHECK-NEXT: {{^  3 more \(folded\) +3 }}
//
// CUT: Label
// CUT-NEXT: main 1
// CUT-NEXT: phase 0
// CUT-NEXT: wait_ms 1
// CUT-NEXT: 6 more (folded) 8
PROF static void wait_ms(long milliseconds) { sleep_ms(milliseconds); }

static long pause_ms;

// Recursion folds into the first call's node.
PROF static void solve(int depth) {
  wait_ms(pause_ms);
  if (depth > 1) solve(depth - 1);
}

PROF static void start_phase(void) {
  print("phase", true);
  sleep_ms(pause_ms);
}

PROF static void tiny_a(void) {}
PROF static void tiny_b(void) {}
PROF static void tiny_c(void) {}

// The marker outlives the function that began it, and goes on under main.
PROF int main(void) {
  double start = now_ms();
  tiny_a();
  tiny_b();
  tiny_c();
  // Six such pauses keep the tiny calls under 1% of the whole, even if one of them was stalled.
  pause_ms = 100 + (long)(20 * (now_ms() - start));
  solve(3);
  wait_ms(pause_ms);
  start_phase();
  wait_ms(pause_ms);
  print("phase", false);
}
