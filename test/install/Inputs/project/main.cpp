#include <prof/prof.h>

#include "shapes.h"

extern "C" int count_in_c();
void launch();

int main() {
  PROF_SCOPE("by the API");
  in_header();
  launch();
  return count_in_c() + geo::area(0) + first(0, 'c') + first(0, 0.0);
}
