// Flushes, a trace and a schedule at once, under threads that come and go, change no count.
// FLAGS: -O1 -pthread
// ENV: PROF_FLUSH=0.001
// ENV: PROF_OUTPUT=run.json
// ENV: PROF_TRACE=trace.json
// ENV: PROF_STEP=round_of_threads
// ENV: PROF_SCHEDULE=wait=1,warmup=1,active=10,accumulate=1
// EXPECT: 40 round_of_threads
// EXPECT: 240000 leaf
#include <pthread.h>

#include "testing.h"

PROF static void leaf(void) {}

static void *work(void *unused) {
  for (int i = 0; i < 2000; i++) leaf();
  return unused;
}

PROF static void round_of_threads(void) {
  pthread_t threads[3];
  for (int i = 0; i < 3; i++) REQUIRE(pthread_create(&threads[i], NULL, work, NULL) == 0);
  for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
}

int main(void) {
  for (int step = 0; step < 48; step++) round_of_threads();
}
