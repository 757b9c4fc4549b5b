// Marks in a precompiled header count once, whether or not the plugin built it.
// RUN: %clangxx %plugin -x c++-header %S/Inputs/marked.h -o %t.pch
// RUN: %clangxx %plugin -include-pch %t.pch %s -o %t && %t 2>&1 | FileCheck %s
// RUN: %clangxx -x c++-header %S/Inputs/marked.h -o %t.pch
// RUN: %clangxx %plugin -include-pch %t.pch %s -o %t && %t 2>&1 | FileCheck %s
// CHECK: Label
// CHECK-NEXT: marked 1
// CHECK-NEXT: Shape::area 1
// CHECK-NEXT: twice<int> 1
// CHECK-NEXT: marker 1
// CHECK-NEXT: with_marker::lambda@{{[0-9]+}} 1
#include "Inputs/marked.h"

int main() {
  marked();
  Shape().area();
  twice(1);
  with_marker();
}
