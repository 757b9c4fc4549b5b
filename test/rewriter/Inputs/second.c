#include "project.h"

PROF_FUNCTION int second(void) { return shared(); }
