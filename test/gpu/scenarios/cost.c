// A range costs little more than two bare waits of the driver, and does make both.
// ENV: PROF_GPU=0
#include "device.h"
#include "scenario.h"

PROF NO_INLINE static void empty(void) { __asm__ volatile(""); }

static void two_syncs(void) {
  cuCtxSynchronize();
  cuCtxSynchronize();
}

int main(void) {
  use_device(0);
  expect_cheap(empty, two_syncs);
  const char *text = report(0), *note = strstr(text, " begins and ends waited");
  while (note && note[-1] != ' ') note--;
  double calls = figure(text, "empty", "Count");
  check("empty", "the number of waits", note ? strtod(note, NULL) : 0, 2 * calls, 2 * calls);
}
