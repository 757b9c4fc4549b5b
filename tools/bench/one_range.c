/* For the cost of starting and ending. */
#include <prof/markers.h>

PROF_FUNCTION int main(void) { return 0; }
