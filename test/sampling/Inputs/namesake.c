#include "burn.h"

NO_INLINE static void work(void) { BURN(100); }

int main(void) { work(); }
