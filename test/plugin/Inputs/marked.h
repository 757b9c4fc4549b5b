#ifndef MARKED_H
#define MARKED_H

#include <prof/markers.h>

PROF_FUNCTION inline void marked() {}
template <class T> PROF_FUNCTION T twice(T value) { return value + value; }

struct Shape {
  PROF_FUNCTION void area() {}
};

inline void with_marker() {
  print("marker", true);
  []() PROF_FUNCTION {}();
  print("marker", false);
}

#endif
