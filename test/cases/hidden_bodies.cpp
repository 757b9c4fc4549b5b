// Bodies that no ordinary walk reaches: try blocks in a class, and lambdas in types.
// FLAGS: -O2 -std=c++20
// EXPECT: 1 Guarded::Guarded
// EXPECT: 1 Guarded::method
// EXPECT: 1 marker
// EXPECT: 1 local
// EXPECT: 1 deleter
// EXPECT: 1 argument
// EXPECT: 1 initialiser
#include <memory>
#include <prof/markers.h>

#include "testing.h"

#define NAMED(label) __attribute__((annotate("prof:" label)))

struct Guarded {
  PROF Guarded() try {
  } catch (...) {
    puts("thrown");
  }
  PROF void method() try {
    print("marker", true);
    print("marker", false);
  } catch (...) {
    puts("thrown");
  }
};

using Owner = std::unique_ptr<int, decltype([](int *owned) NAMED("deleter") { delete owned; })>;
template <auto Function> void call() { Function(); }
template <class T> struct Holder {
  T member = []() NAMED("initialiser") { return T{}; }();
};

int main() {
  struct Local {
    NAMED("local") static void run() try {
    } catch (...) {
      puts("thrown");
    }
  };
  Guarded().method();
  Local::run();
  Owner owner(new int);
  call<[]() NAMED("argument") {}>();
  Holder<int> holder;
  return holder.member;
}
