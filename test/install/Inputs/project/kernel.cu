#include "shapes.h"

PROF_FUNCTION static __global__ void kernel() {}

PROF_FUNCTION void launch() {
  in_header();
  kernel<<<1, 1>>>();
}
