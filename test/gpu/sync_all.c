// With PROF_SYNC=all a range waits for every device in use.
// FLAGS: -O2 -lcuda
// ALSO: two_devices.inc.c
// ENV: PROF_SYNC=all
// EXPECT: 1 on_both
// TIME: 200 2000 on_both
void use_two_devices(void);

int main(void) { use_two_devices(); }
