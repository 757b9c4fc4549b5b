#pragma once
#include <prof/markers.h>
#include <utility>

inline void with_marker() {
  print("marker", true);
  print("marker", false);
}

template <class T> T twice(T Value) { return 2 * std::exchange(Value, 0); }

int other();
