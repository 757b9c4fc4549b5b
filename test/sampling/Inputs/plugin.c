#include "burn.h"

void in_library(int milliseconds) { BURN(milliseconds); }
