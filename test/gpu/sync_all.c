// With PROF_SYNC=all a range waits for every device in use.
// FLAGS: -O2 -lcuda
// ALSO: two_devices.inc.c
// ENV: PROF_SYNC=all
// EXPECT: 1 on_both
// TIME: 200 on_both
#include <stdbool.h>

void use_two_devices(bool holds_second);

int main(void) { use_two_devices(false); }
