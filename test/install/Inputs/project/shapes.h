#pragma once
#include <prof/markers.h>
#include <vector>

namespace geo {
inline int area(int Side) { return Side * Side; }
} // namespace geo

template <class A, class B> A first(A Value, B) { return Value; }

PROF_FUNCTION inline void in_header() {}
