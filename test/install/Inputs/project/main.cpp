#include <prof/prof.h>

#include "shapes.h"

extern "C" int count_in_c();
void launch();

int main() {
  PROF_SCOPE("by the API");
  in_header();
  launch();
  std::vector<int> NotSelected(1);
  int Sum = count_in_c();
  Sum += geo::area(0);
  return Sum + first(0, 'c') + first(0, 0.0);
}
