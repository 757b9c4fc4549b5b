// Only the exact form is a marker. Every other call reaches the program's own function.
// RUN: %clangxx -std=c++17 %plugin %s -o %t
// RUN: %t 2> %t.table | FileCheck %s --check-prefix=CALLED
// RUN: %labels < %t.table | FileCheck %s
// CHECK: {{^}}plain|undefined|in macro|void cast|template|lambda|branch{{$}}
// CALLED: {{^}}variable parameter integer used namespace member overload mark mark{{ $}}
//
// RUN: %clangxx -std=c++17 %plugin %arg-markers=mark %arg-markers=profile %arg-verbose %s -o %t \
// RUN:   2>&1 | FileCheck %s --check-prefix=VERBOSE
// RUN: %t 2>&1 >/dev/null | %labels | FileCheck %s --check-prefix=RENAMED
// VERBOSE: remark: profrewrite: marker begins 'mark' (_Z4markPKcb)
// RENAMED: {{^}}undefined|mark{{$}}
//
// RUN: not %clangxx -std=c++17 %plugin %arg-markers=none %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NONE
// NONE: undefined reference to {{.*}}profile
#include <cstdio>

int print(const char *label, bool) { return std::printf("%s ", label); }
void print(const char *label, double) { print(label, label != nullptr); }
void mark(const char *label, bool) { print(label, 1.0); }
void profile(const char *label, int begin);

namespace other {
void print(const char *label, bool) { ::print(label, 1.0); }
} // namespace other

struct Printer {
  void print(const char *label, bool) { ::print(label, 1.0); }
};

#define BEGIN(label) print(label, true)

template <bool Flag> void in_template() {
  print("template", true);
  print("parameter", Flag);
  print("template", false);
}

int main(int argc, char **) {
  print("plain", true);
  ::print(("plain"), (false));
  profile("undefined", true);
  profile("undefined", false);
  BEGIN("in macro");
  print("in macro", false);
  (void)print("void cast", true), print("void cast", false);

  const char *label = "variable";
  print(label, true);
  in_template<true>();
  [] { print("lambda", true); }();
  if (argc) print("branch", true);
  print("integer", static_cast<bool>(1));
  int used = print("used", true);
  other::print("namespace", true);
  Printer().print("member", true);
  print("overload", 1.0);
  mark("mark", true);
  mark("mark", false);
  return used == 0;
}
