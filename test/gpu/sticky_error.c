// A kernel's failure gives one warning, and the program still sees its error.
// FLAGS: -O2 -lcuda
// EXPECT: 1 fails
// EXPECT: 2 afterwards
// STDERR: \Aprof: waiting for the GPU gave CUDA error 700.*\n\nRanges
#include "device.h"

PROF static void fails(struct device device) { launch(device.fault, 0, NULL); }
PROF static void afterwards(void) {}

int main(void) {
  fails(use_device(0));
  afterwards();
  afterwards();
  printf("%d\n", cuCtxSynchronize());
}
