// A range in a host function makes no CUDA call, whether or not the compiler could see which
// function was handed over. The same function waits when the program calls it.
// ENV: PROF_GPU=0
// ENV: PROF_GPU=1
#include "device.h"
#include "scenario.h"

PROF static void callee(void) {}
PROF static void on_host(void *calls) {
  callee();
  ++*(int *)calls;
}

static void prints(void *unused) { REQUIRE(report(0) && !unused); }

int main(void) {
  use_device(0);
  int calls = 0;
  CUhostFn volatile unknown = on_host;
  CUDA(cuLaunchHostFunc(NULL, unknown, &calls));
  CUDA(cuLaunchHostFunc(NULL, on_host, &calls));
  CUDA(cuCtxSynchronize());
  on_host(&calls);
  const char *text = report(0);
  REQUIRE(calls == 3);
  expect(text, "callee", "Count", 3);
  REQUIRE(strstr(text, "8 begins and ends did not wait, in a host function"));
  CUDA(cuLaunchHostFunc(NULL, prints, NULL));
  CUDA(cuCtxSynchronize());
}
