// Each instance of a template gets the plugin's label, though gcc spells types in its own way.
// RUN: %python %S/Inputs/same_counts.py %t.d %plugin -std=c++20 %s | FileCheck %s
// CHECK: {{[0-9]+ calls to [0-9]{2,} functions}} agree, with 0 gaps and 0 warnings

// RUN: profrewrite --functions='*' g++ %source/test/plugin/labels.cpp -o %t
// RUN: %t 2>&1 | FileCheck %source/test/plugin/labels.cpp

// One instance can be selected without the others.
// RUN: profrewrite --functions='value<2>' g++ -std=c++20 %s -o %t
// RUN: %t 2>&1 | %labels | FileCheck %s --check-prefix=ONE
// ONE: {{^}}value<2>{{$}}
#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

enum class Side { Left, Right };
enum Plain { First, Second };
struct Extent {
  int rows, columns;
};
namespace a {
struct Name {};
} // namespace a
namespace b {
struct Name {};
} // namespace b
namespace {
struct Hidden {};
} // namespace
template <class T, int Rows = 1, int Order = Rows % 2 ? 4 : 8> struct Matrix {};

// Each instance is called a different number of times, so that no two rows can be swapped unseen.
static int calls;
#define REPEAT(...)                                                                                \
  for (int left = ++calls; left; left--) __VA_ARGS__

template <class... T> void type() {}
template <class... T> void each_type() {
  (..., [] { REPEAT(type<T>()); }());
}
template <auto V> void value() {}
template <class T, class = void> void unnamed() {}
void deduced(const auto &thing) { (void)thing; }

template <class T> struct Outer {
  template <int N> struct Inner {
    template <class U> static void method();
  };
  static void with_lambda() {
    [] {}();
  }
  friend void befriended(Outer) {}
};
template <class X> template <int M> template <class Y> void Outer<X>::Inner<M>::method() {}
template <class T> struct Outer<T *> {
  static void partial() {}
};
template <class T> void with_local() {
  struct Local {
    static void run() {}
  };
  Local::run();
  type<Local>();
}

void operator<(a::Name, b::Name) {
  struct InOperator {};
  type<InOperator>();
}

constexpr int twice(int n) { return 2 * n; }

int main(int argc, char **) {
  each_type<int, unsigned, long, unsigned long, long long, short, char, signed char, unsigned char,
            double, long double, const int, int *, const int *, int *const, int **, int &, int &&,
            int[2], int[3], int[2][3], void(int), void(long), a::Name, b::Name, Hidden, Side,
            std::string, std::wstring, std::vector<int>, std::vector<long>,
            std::vector<std::vector<int>>, std::map<int, std::string>,
            std::map<int, std::string, std::greater<>>, std::array<int, 2>, std::array<int, 22>,
            std::function<int(char)>, Matrix<float>, Matrix<float, 2>, Matrix<float, 2, 3>>();
  REPEAT(type<int, char>());
  REPEAT(type<char, int>());
  REPEAT(type<>());
  // gcc spells these with the parameters of main, and with the names of typedefs.
  auto with_typedef = [](size_t, const std::string &) {};
  auto with_int = [](int) {};
  REPEAT(type<decltype(with_typedef)>());
  REPEAT(type<decltype(with_int)>());
  REPEAT(type<char **>());
  REPEAT(type<std::allocator<int>>());
  REPEAT(a::Name() < b::Name());
  REPEAT(value<2>());
  REPEAT(value<-2>());
  REPEAT(value<22>());
  REPEAT(value<'a'>());
  REPEAT(value<'<'>());
  REPEAT(value<true>());
  REPEAT(value<Side::Left>());
  REPEAT(value<Side::Right>());
  REPEAT(value<Second>());
  REPEAT(value<&calls>());
  REPEAT(value<Extent{3, 4}>());
  REPEAT(value<Extent{4, 3}>());
  REPEAT(unnamed<int>());
  REPEAT(unnamed<char>());
  REPEAT(deduced(1));
  REPEAT(deduced(1.0));
  REPEAT(Outer<int>::Inner<1>::method<char>());
  REPEAT(Outer<int>::Inner<2>::method<char>());
  REPEAT(Outer<char>::Inner<1>::method<int>());
  REPEAT(Outer<int>::with_lambda());
  REPEAT(Outer<char>::with_lambda());
  REPEAT(befriended(Outer<int>()));
  REPEAT(Outer<int *>::partial());
  REPEAT(Outer<char *>::partial());
  REPEAT(with_local<int>());
  REPEAT(with_local<char>());

  // From C++14, a range does not keep a function out of constant expressions.
  auto thrice = [](int n) { return 3 * n; };
  static_assert(twice(1) + thrice(1) == 5);
  return twice(argc) + thrice(argc) - 5;
}
