#include <cstdio>
#include <string>

#include "library.h"
#include "testing.h"

namespace lib {
inline size_t size(const char *text, int extra = 0) { return std::string(text).size() + extra; }
inline void fail(int value) { throw value; }
template <class T> T twice(T value) { return value + value; }
template <class F> int apply(F function) { return function(); }
struct Meter {
  int total = 0;
  void add(const std::string &text) { total += static_cast<int>(text.size()); }
};
} // namespace lib

namespace {

PROF std::string argument() { return std::string(100, 'x'); }
PROF void caught() {}
PROF void passes_on() { lib::fail(1); }
template <class... T> int sum(T... values) { return lib_add(lib_pure(values)...); }

} // namespace

int main() {
  lib::Meter meter;
  auto unused = [] { return 0; };
  auto inner = [] { return 1; };
  meter.total = lib::apply([&] { return lib::apply(inner) + lib::apply(inner) + unused(); });
  for (int i = 0; i < 3; i++) {
    meter.add(argument());
    try {
      if (i) passes_on();
      lib::fail(static_cast<int>(lib::size(argument().c_str())));
    } catch (int thrown) {
      caught();
      std::printf("%d %d %d %d\n", thrown, meter.total, lib::twice(i), sum(i, 'a'));
    }
  }
}
