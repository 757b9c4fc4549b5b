#include "testing.h"

PROF void work(void) { __asm__ volatile(""); }
