// Labels are qualified names without parameters, the same on every Clang.
// RUN: %clangxx -std=c++17 %plugin %arg-functions='*' %s -o %t
// RUN: %t 2>&1 | FileCheck %s
#include <map>
#include <memory>
#include <string>
#include <vector>

enum class Colour { Red };
template <class... T> void types() {}
template <auto... V> void values() {}
template <template <class> class> void templates() {}

namespace outer {
inline namespace v1 {
namespace {
void hidden() {}
} // namespace
} // namespace v1
template <class T> struct Box {
  Box() {}
  ~Box() {}
  template <class U> void operator<<(U) {}
  operator T *() { return nullptr; }
  friend void befriended(Box &) {}
};
// The label of each lambda holds its line.
auto global = [] {};
struct Holder {
  int field = [] { return 1; }();
};
} // namespace outer

typedef struct {
  int unused;
} Unnamed;

int main() {
  // CHECK: {{^}}main 1
  // CHECK-NEXT: {{^}}outer::hidden 1
  outer::hidden();
  {
    // CHECK-NEXT: {{^}}outer::Box<int>::Box 1
    outer::Box<int> box;
    // CHECK-NEXT: {{^}}outer::Box<int>::operator<< <char> 1
    box << 'c';
    // CHECK-NEXT: {{^}}outer::Box<int>::operator int * 1
    (void)static_cast<int *>(box);
    // CHECK-NEXT: {{^}}outer::befriended 1
    befriended(box);
    // CHECK-NEXT: {{^}}outer::Box<int>::~Box 1
  }
  // CHECK-NEXT: {{^}}outer::lambda@28 1
  outer::global();
  // CHECK-NEXT: {{^}}outer::Holder::lambda@30 1
  outer::Holder holder;

  // CHECK-NEXT: {{^}}main::lambda@[[@LINE+2]] 2
  // CHECK-NEXT: {{^}}main::lambda@[[@LINE+1]]::lambda@[[@LINE+1]] 2
  auto generic = [](auto) { [] {}(); };
  generic(1);
  generic(1.0);
  // CHECK-NEXT: {{^}}types<main::lambda@[[@LINE-3]], Unnamed> 1
  types<decltype(generic), Unnamed>();

  struct Local {
    static void run() {}
  };
  // CHECK-NEXT: {{^}}main::Local::run 1
  Local::run();

  // CHECK-NEXT: {{^}}types<> 1
  types<>();
  // CHECK-NEXT: {{^}}types<const char *const *, int (&)[3], void (*)(int, ...), unsigned long &&> 1
  types<const char *const *, int(&)[3], void (*)(int, ...), size_t &&>();
  // CHECK-NEXT: {{^}}types<std::vector<std::basic_string<char>>, std::unique_ptr<bool>> 1
  types<std::vector<std::string>, std::unique_ptr<bool>>();
  // CHECK-NEXT: {{^}}types<std::map<int, int>, std::map<int, int, std::greater<int>>> 1
  types<std::map<int, int>, std::map<int, int, std::greater<int>>>();
  // CHECK-NEXT: {{^}}values<-1, 2, true, 'x', Colour::Red, &outer::hidden, nullptr> 1
  values<-1, 2UL, true, 'x', Colour::Red, &outer::hidden, nullptr>();
  // CHECK-NEXT: {{^}}templates<outer::Box> 1
  templates<outer::Box>();
  // CHECK-NEXT: {{^}}types<int outer::Holder::*> 1
  types<int outer::Holder::*>();
  return holder.field - 1;
}
