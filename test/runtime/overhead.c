// The report owns up to the runtime's cost, its advice works, and estimates are marked.
// REQUIRES: prof
// RUN: %clang %plugin %arg-functions='*' %s -o %t
// RUN: env PROF_REPORT=stats,tree PROF_OUTPUT=%t.saved.json %t 2> %t.printed
// RUN: prof report --report stats,tree %t.saved.json | diff - %t.printed
//
// A stall shrinks the overhead's share of the time, so the shares are checked with stalls removed.
// RUN: jq -f %S/Inputs/without_stalls.jq %t.saved.json | prof report --report stats,tree - > %t.exact
// RUN: FileCheck %s --implicit-check-not='~' < %t.exact
// CHECK: {{^}}tiny 5000000 {{.*}} (mostly overhead)
// CHECK-NEXT: {{^}}sleeps 1 {{[^(]*$}}
// CHECK: {{^}}  tiny 5000000 {{.*}}overhead.c:{{[0-9]+}} (mostly overhead)
// CHECK: Note: profiling itself took about {{.*}}% of the run
// CHECK-NEXT: PROF_EXCLUDE='tiny'
// CHECK-NEXT: give Clang:
// CHECK-NEXT: -fplugin-arg-profrewrite-exclude='tiny'
// CHECK-NEXT: give profrewrite: --exclude='tiny'
//
// RUN: env PROF_TIMING=Adaptive %t 2>&1 | FileCheck %s --check-prefix=ADAPTIVE
// ADAPTIVE: {{^}}tiny 5000000 ~
// ADAPTIVE-NEXT: {{^}}sleeps 1 {{[^~]*$}}
// ADAPTIVE: Note: ~ marks an estimate
// RUN: env PROF_TIMING=adaptive PROF_TRACE=%t.json PROF_ENABLE=0 %t 2>&1 | grep 'adaptive has no effect'
//
// RUN: eval %clang %plugin "'%arg-functions=*'" %s -o %t $(grep -o -- "-fplugin-arg[^#]*" %t.exact)
// RUN: %t 2>&1 | FileCheck %s --check-prefix=EXCLUDED --implicit-check-not=Note --implicit-check-not=tiny
// EXCLUDED: sleeps 1
#include "testing.h"

static void tiny(void) {}
static void sleeps(void) { sleep_ms(5); }

int main(void) {
  for (int i = 0; i < 5000000; i++) tiny();
  sleeps();
}
