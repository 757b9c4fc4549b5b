// gdb steps through rewritten code without entering ours.
// REQUIRES: gdb
// RUN: for level in -O0 -Og; do \
// RUN:   profrewrite --count='*' g++ -g $level -fno-inline %s -o %t && \
// RUN:   gdb -nx -batch -ex 'break main' -ex run $(yes -- '-ex step' | head -16) -ex continue %t 2>&1 | \
// RUN:   FileCheck %s --implicit-check-not=rewritten --implicit-check-not=prof_ || exit; \
// RUN: done
// CHECK: square<int> (X=
// CHECK: {{^}}square<int> 1
#include <prof/markers.h>

template <class T> PROF_FUNCTION int square(T X) {
  int Result = X * X;
  return Result;
}

int main(int Count, char **) {
  print("outer", true);
  int Result = square(Count);
  print("outer", false);
  return Result - 1;
}
