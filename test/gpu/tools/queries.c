// Threads that query at once do not break CUPTI's rule that a subscriber asks for the state of its
// callbacks from one thread at a time.
// RUN: %clang %plugin %s -o %t -lcuda -pthread %link
// RUN: env PROF_GPU=1 SIMULATED_CUPTI=slow %t 2>&1 | FileCheck %s --implicit-check-not=prof:
// CHECK: launches 1 {{.*}} 1 1.0ms
#include <prof/prof.h>
#include <pthread.h>

#include "device.h"

PROF static void launches(struct device device) { launch(device.spin, 1, NULL); }

static void *query(void *unused) {
  struct prof_stats stats = {.size = sizeof stats};
  for (int i = 0; i < 10; i++) REQUIRE(prof_query("launches", &stats) == 0);
  return unused;
}

int main(void) {
  pthread_t other;
  launches(use_device(0));
  REQUIRE(pthread_create(&other, NULL, query, NULL) == 0);
  query(NULL);
  pthread_join(other, NULL);
}
