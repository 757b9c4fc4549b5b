module;
#include <prof/markers.h>
export module shapes;

export template <class T> PROF_FUNCTION T twice(T Value) { return Value + Value; }

export PROF_FUNCTION int area(int Side) {
  print("marker", true);
  print("marker", false);
  return twice(Side) * Side / 2;
}

export PROF_FUNCTION inline int perimeter(int Side) {
  print("inline marker", true);
  print("inline marker", false);
  return 4 * Side;
}

export struct Square {
  PROF_FUNCTION int side() const { return 0; }
};
