// What Clang cannot see is warned of only if a mark or a pattern would have selected it.
// RUN: warned() { profrewrite "$@" g++ -c %s -o %t.o 2>&1 | sed -n 's/.*asked.cpp:\([0-9]*\):.*warning.*/\1/p' | \
// RUN:   while read -r line; do sed -n "${line}s|.*// ||p" %s; done | xargs; }
// RUN: test "$(warned)" = declared
// RUN: test "$(warned --functions='solver::*')" = 'declared step member'
// RUN: test "$(warned --count='*::Grid<int>::*')" = 'declared member'
// RUN: test "$(warned --functions='other::*')" = 'declared other'
// RUN: test "$(warned --files=asked.cpp --exclude='solver::*' --exclude='Shapes::*' --exclude='say::*' --exclude=find)" = 'declared other'
// RUN: test "$(warned --files=elsewhere.cpp)" = declared
// RUN: test "$(warned --count='Shapes::*')" = 'declared built destroyed arrow qualified call index cast outside'
// RUN: test "$(warned --count='Shapes::~Shapes' --count='Shapes::operator()')" = 'declared destroyed call'
// RUN: test "$(warned --calls=puts)" = 'declared library global inverted bracketed'
// RUN: test "$(warned --calls=Shapes::arrow)" = 'declared method'
// RUN: test "$(warned --count='say::*' --count=find)" = 'declared bare finder'
//
// The same goes for what it cannot read.
// RUN: profrewrite g++ -DMISREAD -c %s -o %t.o 2>&1 | not grep 'cannot read'
// RUN: profrewrite --functions=twice'<*>' g++ -DMISREAD -c %s -o %t.o 2>&1 | grep 'cannot read'
#include <prof/markers.h>

#define BEGIN_SOLVER namespace solver {

PROF_FUNCTION void declared();

#ifndef __clang__
void declared() {} // declared
#endif

BEGIN_SOLVER
#ifndef __clang__
void step() {} // step
#endif

template <class T> struct Grid {
#ifndef __clang__
  int size() const { return 0; } // member
#endif
};
}

#ifndef __clang__
namespace other {
int unrelated(int X) { return X; } // other
} // namespace other
#endif

struct Shapes {
  int A, B;
#ifndef __clang__
  Shapes() : A{1}, B(2) {}                             // built
  ~Shapes() {}                                         // destroyed
  auto arrow() -> int { return A; }                    // arrow
  int qualified() const & noexcept(true) { return A; } // qualified
  int operator()(int X) { return X; }                  // call
  int operator[](int X) { return X; }                  // index
  operator const unsigned char *() { return nullptr; } // cast
#endif
  bool operator<(int X);
};

#ifndef __clang__
bool Shapes::operator<(int X) { return A < X; } // outside
extern "C" int puts(const char *);
#endif

void say() {
#ifndef __clang__
  int puts(const char *);       // redeclared
  puts("gcc");                  // library
  ::puts("gcc");                // global
  int Result = ~puts("gcc");    // inverted
  (puts)("gcc");                // bracketed
  int Sizes[1]{Result};         // array
  Shapes().arrow();             // method
  auto Bare = [] { return 0; }; // bare
#endif
}

#ifndef __clang__
int (*find())(const char *) { return puts; } // finder
#endif

#ifdef MISREAD
template <class T> T twice(T X) { return X + X; }
int call() { return twice(__builtin_has_attribute(call, cold)); }
#endif
