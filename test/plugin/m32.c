// A 32-bit program has no runtime to load. It says so, and runs.
// REQUIRES: m32
// RUN: for level in -O0 -O2; do \
// RUN:   %clang -m32 $level %plugin %arg-count='*' %s -o %t && %t 2>&1 | FileCheck %s || exit; \
// RUN: done
// CHECK: prof: cannot load {{.*}} runs unprofiled{{.*}}wrong ELF class
// CHECK-NEXT: ran
#include <prof/markers.h>

int puts(const char *);

PROF_FUNCTION static void work(void) { puts("ran"); }

int main(void) {
  print("all", true);
  work();
  print("all", false);
}
