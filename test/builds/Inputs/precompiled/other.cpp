#include "common.h"

int other() { return 0; }
