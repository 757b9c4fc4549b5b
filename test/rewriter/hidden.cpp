// What only gcc compiles is warned of, through any macros, and is not counted in another's row.
// RUN: profrewrite g++ -Wall -Werror %s -o %t 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: %t 2>%t.table && FileCheck %s --check-prefix=TABLE <%t.table
// RUN: grep -c 'with T = ' %t.table | grep -x 5
// TABLE-DAG: {{^}}instance<int> 1
// TABLE-DAG: {{^}}for_both 1
// TABLE-DAG: {{^}}shared 2
#include <prof/markers.h>

#define MARK PROF_FUNCTION
#define HOT MARK
#define BEGIN(label) print(label, true)
#define EITHER(label, begins) print(label, begins)
#define SHARED(begins) profile("shared", begins)

#ifdef __clang__
#define GCC_HOT
#define GCC_END(label)
#define BOTH PROF_FUNCTION
#else
// CHECK: hidden.cpp:[[@LINE+1]]:{{.*}} warning: profrewrite: this is not profiled
#define GCC_HOT HOT
// CHECK: hidden.cpp:[[@LINE+1]]:{{.*}} warning: profrewrite: this is not profiled
#define GCC_END(label) print(#label, false)
#define BOTH PROF_FUNCTION __attribute__((hot))
#define UNUSED PROF_FUNCTION
#endif

GCC_HOT void by_hidden_macro() {}
BOTH void for_both() {}
template <class T> PROF_FUNCTION void instance() {}

int main() {
  for_both();
  instance<int>();
  SHARED(true);
  SHARED(false);
  GCC_END(a);
#ifndef __clang__
  // CHECK: hidden.cpp:[[@LINE+1]]:{{.*}} warning: profrewrite: this is not profiled
  []() HOT {}();
  // CHECK: hidden.cpp:[[@LINE+1]]:{{.*}} warning: profrewrite: this is not profiled
  BEGIN("b");
  // CHECK: hidden.cpp:[[@LINE+1]]:{{.*}} warning: profrewrite: this is not profiled
  EITHER("b", false);
  SHARED(true);
  SHARED(false);
  instance<char>();
  instance<long>();
  instance<const int>();
  instance<int *>();
  instance<int[2]>();
#endif
}
