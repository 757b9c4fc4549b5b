// The profiler makes no context, and a thread that has none waits for the devices in use.
// FLAGS: -O2 -lcuda -pthread
// EXPECT: 3 idle
// EXPECT: 1 watches
// TIME: 20 watches
#include <pthread.h>

#include "device.h"

static pthread_barrier_t turn;

PROF static void idle(void) {}

PROF static void *watches(void *unused) {
  pthread_barrier_wait(&turn);
  pthread_barrier_wait(&turn);
  return unused;
}

int main(void) {
  idle();
  CUDA(cuInit(0));
  idle();
  struct device device = use_device(0);
  pthread_t thread;
  pthread_barrier_init(&turn, NULL, 2);
  may_begin("watches");
  REQUIRE(pthread_create(&thread, NULL, watches, NULL) == 0);
  pthread_barrier_wait(&turn);
  launch(device.spin, 20, NULL);
  pthread_barrier_wait(&turn);
  pthread_join(thread, NULL);
  has_ended("watches");

  CUDA(cuDevicePrimaryCtxReset(0));
  idle();
}
