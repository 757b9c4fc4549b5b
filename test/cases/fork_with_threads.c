// Forks while other threads make labels and take snapshots. Each child reports its own work alone,
// under its pid, and the range that it returns through is its parent's.
// FLAGS: -O2 -pthread -lprofrt
// EXPECT: 40 spawn
// EXPECT: 1-1000000000 busy
// STDERR: (\nRanges \(pid \d+\):\nLabel.*\nin_child +3 .*\n){40}
#include <prof/prof.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "testing.h"

static atomic_bool done;
static FILE *nowhere;

PROF static void in_child(void) {}
PROF static pid_t spawn(void) { return fork(); }

static void *keep_busy(void *unused) {
  do {
    prof_begin("busy");
    prof_print(nowhere, "busy", 0);
    prof_end("busy");
  } while (!done);
  return unused;
}

static void *child_thread(void *unused) {
  in_child();
  return unused;
}

int main(void) {
  pthread_t threads[2];
  nowhere = fopen("/dev/null", "w");
  for (int i = 0; i < 2; i++) REQUIRE(pthread_create(&threads[i], NULL, keep_busy, NULL) == 0);
  for (int i = 0; i < 40; i++) {
    pid_t child = spawn();
    if (child == 0) {
      REQUIRE(pthread_create(&threads[0], NULL, child_thread, NULL) == 0);
      in_child();
      in_child();
      pthread_join(threads[0], NULL);
      exit(0);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
  }
  done = true;
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
}
// NO-SANITIZER: thread
