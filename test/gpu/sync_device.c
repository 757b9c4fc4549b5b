// By default a range waits for the thread's current device alone.
// FLAGS: -O2 -lcuda
// ALSO: two_devices.inc.c
// EXPECT: 1 on_both
// TIME: 20 on_both
#include <stdbool.h>

void use_two_devices(bool holds_second);

int main(void) { use_two_devices(true); }
