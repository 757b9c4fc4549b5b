// What a rewrite cannot do is a warning at that place. The build and the other ranges go on.
// RUN: profrewrite g++ -Wall -Wno-comment -Werror %s -o %t 2>&1 | sort -t: -k2n \
// RUN:   | FileCheck %s --implicit-check-not=warning
// RUN: %t 2>%t.table | FileCheck %s --check-prefix=OUTPUT
// RUN: %labels <%t.table | FileCheck %s --check-prefix=LABELS
// OUTPUT: {{^}}[]() PROF_FUNCTION { return 1; }() is 1
// LABELS: {{^}}in_argument|by macro|apply<main::lambda@{{[0-9]+}}> and 1 more|main{{$}}
// RUN: profrewrite g++ -w -c %s -o %t.o 2>&1 | count 0
#include <cstdio>
#include <prof/markers.h>
#include <string>

#define DEFINE(name)                                                                               \
  PROF_FUNCTION void name() {}
#define SAME(...) __VA_ARGS__
#define SHOW(value) std::printf("%s is %d\n", #value, value)
#define BEGIN(label) print(label, true)
#define END(label) print(label, false)
#define EITHER(label, begins) profile(label, begins)

// CHECK: gaps.cpp:[[@LINE+1]]:8: warning: profrewrite: 'in_macro' is not profiled: its body is inside a macro
DEFINE(in_macro)
SAME(PROF_FUNCTION void in_argument(){})

struct Defaulted {
  // CHECK: gaps.cpp:[[@LINE+1]]:{{.*}} 'Defaulted::~Defaulted' is not profiled: a defaulted function
  PROF_FUNCTION ~Defaulted() = default;
  std::string member;
};

// CHECK: gaps.cpp:[[@LINE+1]]:{{.*}} share the row 'apply<main::lambda@{{[0-9]+}}> and 1 more'
template <class F> PROF_FUNCTION void apply(F function) { function(); }

#ifndef __clang__
// CHECK: gaps.cpp:[[@LINE+1]]:1: warning: profrewrite: this is not profiled: a conditional hides it from Clang
PROF_FUNCTION void only_for_gcc() {}
#endif
#ifdef NEVER_DEFINED
PROF_FUNCTION void for_nobody() {}
#endif

int main(int argc, char **) {
  in_macro();
  in_argument();
  Defaulted object;
  BEGIN("by macro");
  END("by macro");
  // CHECK: gaps.cpp:[[@LINE+1]]:{{.*}} 'mixed' records nothing: the same text also makes calls that are not markers
  EITHER("mixed", true);
  // CHECK: gaps.cpp:[[@LINE+1]]:{{.*}} its arguments are not constant
  EITHER("mixed", argc == 0);
  // CHECK: gaps.cpp:[[@LINE+1]]:{{.*}} is not profiled: a macro makes a string of it
  SHOW([]() PROF_FUNCTION { return 1; }());
  apply([] {});
  apply([] {});
  print(__func__, true);
  print(__func__, false);
}
