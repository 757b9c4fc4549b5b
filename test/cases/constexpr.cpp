// A marked constexpr function still works in constant expressions, and counts at run time.
// FLAGS: -O2 -std=c++11
// EXPECT: 4 factorial
// EXPECT: 1 Point::Point
#include "testing.h"

PROF constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

struct Point {
  int x;
  PROF constexpr explicit Point(int x) : x(x) {}
};
static_assert(Point(factorial(3)).x == 6, "evaluated by the compiler");

int main(int argc, char **) { printf("%d\n", Point(factorial(argc + 3)).x); }
