#pragma once
#include <prof/markers.h>

PROF_FUNCTION static inline int shared(void) { return 1; }
