#include <prof/markers.h>

PROF_FUNCTION int square(int n) { return n * n; }
