// Every call to the header's markers is one, also after preprocessing, and they build anywhere.
// RUN: %clang %plugin -Xclang -verify %arg-functions='p*' %s -o %t
// RUN: %t 2>&1 | %labels | FileCheck %s
// RUN: %clang -E %s -o %t.i && %clang %plugin %t.i -o %t 2> %t.warnings
// RUN: %t 2>&1 | %labels | FileCheck %s
// CHECK: {{^}}literal|numbers|named|main{{$}}
//
// RUN: gcc -std=c99 -pedantic -Wall -Wextra -Werror %s -o %t && %t 2>&1 | count 0
// RUN: g++ -std=c++11 -pedantic -Wall -Wextra -Werror -x c++ %s -o %t && %t 2>&1 | count 0
//
// A warning of ours does not stop a build, and -w hides it.
// RUN: %clang %plugin -Werror -c %s -o %t.o 2>&1 | grep 'warning: profrewrite'
// RUN: %clang %plugin -w -c %s -o %t.o 2>&1 | count 0
#include <prof/markers.h>

static const char name[] = "named";

PROF_FUNCTION void never_called(void) {}

int main(int argc, char **argv) {
  print("literal", true);
  print("literal", false);
  profile("numbers", 1);
  profile("numbers", 2 - 2);
  print(name, true);
  print(name, false);
  print(__func__, true);
  print(__func__, false);
  print(argv[0], true);    // expected-warning {{not constant; use prof_begin}}
  print("flag", argc > 1); // expected-warning {{not constant; use prof_begin}}
  return 0;
}
