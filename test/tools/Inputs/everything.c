// A run with something of everything that a profile holds. test/profiles/version-1.json is one.
#include <prof/markers.h>
#include <prof/prof.h>
#include <pthread.h>
#include <setjmp.h>
#include <sys/prctl.h>

#include "testing.h"

#ifdef WITH_DEVICE
#include "device.h"
#endif

static jmp_buf back;

PROF static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
PROF static void jumps(void) { longjmp(back, 1); }

PROF static void allocates(size_t bytes) {
  prof_allocated(PROF_MEMORY_HOST, bytes);
  sleep_ms(1);
  prof_freed(PROF_MEMORY_HOST, bytes);
}

PROF static void *worker(void *unused) {
  prctl(PR_SET_NAME, "helper");
  fib(3);
  return unused;
}

PROF static void solve(void) {
  fib(10);
  for (size_t kibibytes = 1; kibibytes <= 3; kibibytes++) allocates(kibibytes * 1024);
#ifdef WITH_DEVICE
  CUdeviceptr block;
  launch(use_device(0).spin, 2, NULL);
  CUDA(cuMemAlloc(&block, 4096));
#endif
}

int main(void) {
  pthread_t thread;
  print("whole", true);
  solve();
  if (!setjmp(back)) jumps();
  prof_span_end(prof_span_begin("span"));
  REQUIRE(pthread_create(&thread, NULL, worker, NULL) == 0);
  pthread_join(thread, NULL);
}
