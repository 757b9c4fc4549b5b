// One thread sleeps in a range at exit and two are busy recording: all count, and none is harmed.
// FLAGS: -O2 -pthread
// EXPECT: 1 sleeper
// EXPECT: 2 worker
// EXPECT: 2-1000000000 item
// TIME: 30 sleeper
// STDERR: ^Note: still open when the program ended.*worker \(2 calls\)
#include <pthread.h>

#include "testing.h"

static pthread_barrier_t started;

PROF static void item(void) { __asm__ volatile(""); }

PROF static void *worker(void *unused) {
  item();
  pthread_barrier_wait(&started);
  for (;;) item();
  return unused;
}

PROF static void *sleeper(void *unused) {
  pthread_barrier_wait(&started);
  sleep_ms(100000);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_barrier_init(&started, NULL, 4);
  may_begin("sleeper");
  for (int i = 0; i < 3; i++) REQUIRE(!pthread_create(&thread, NULL, i ? worker : sleeper, NULL));
  pthread_barrier_wait(&started);
  sleep_ms(30);
  ends_with_process("sleeper");
}
