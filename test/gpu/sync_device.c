// By default a range waits for the thread's current device alone.
// FLAGS: -O2 -lcuda
// ALSO: two_devices.inc.c
// EXPECT: 1 on_both
// TIME: 20 190 on_both
void use_two_devices(void);

int main(void) { use_two_devices(); }
