// Every way to write an annotation selects the function, under the right label.
// RUN: %clangxx -std=c++17 %plugin -Wall -Wextra -Werror %s -o %t
// RUN: %t 2>&1 | FileCheck %s --implicit-check-not=skipped --implicit-check-not=not_ours
#include <prof/markers.h>

// CHECK: Label
// CHECK-NEXT: gnu_syntax 1
__attribute__((annotate("prof"))) void gnu_syntax() {}
// CHECK-NEXT: standard_syntax 1
[[clang::annotate("prof")]] void standard_syntax() {}
// CHECK-NEXT: by_macro 1
PROF_FUNCTION void by_macro() {}
// CHECK-NEXT: my label: two 2
[[clang::annotate("prof:my label: two")]] void labelled() {}
[[clang::annotate("prof.nosync:my label: two")]] void labelled_nosync() {}
// CHECK-NEXT: nosync 1
[[clang::annotate("prof.nosync")]] void nosync() {}

// CHECK-NEXT: Shape::area 1
struct Shape {
  PROF_FUNCTION void area();
};
void Shape::area() {}

// CHECK-NEXT: Defaulted::Defaulted 1
struct Defaulted {
  int member = 1;
  PROF_FUNCTION Defaulted() = default;
};

#pragma clang attribute push(__attribute__((annotate("prof"))), apply_to = function)
// CHECK-NEXT: by_pragma 1
void by_pragma() {}
// CHECK-NEXT: renamed 1
[[clang::annotate("prof:renamed")]] void pragma_and_label() {}
[[clang::annotate("prof.skip")]] void skipped() {}
#pragma clang attribute pop

[[clang::annotate("profile"), clang::annotate("professor.x")]] void not_ours() {}

int main() {
  gnu_syntax();
  standard_syntax();
  by_macro();
  labelled();
  labelled_nosync();
  nosync();
  Shape().area();
  [[maybe_unused]] Defaulted defaulted;
  by_pragma();
  pragma_and_label();
  skipped();
  not_ours();
}
