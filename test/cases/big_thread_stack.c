// Recursion is told from fibers by a stack's true bounds: on a thread whose stack is larger than
// the limit, and in a child that such a thread forks.
// FLAGS: -O1 -pthread
// EXPECT: 20 descend
// TIME: 19 descend
// TIME: 19 descend_in_child
// NO-SANITIZER: thread
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "testing.h"

PROF NO_INLINE int descend(int depth) {
  volatile char buffer[1 << 20];
  buffer[depth] = 0;
  return (depth == 1 ? (sleep_ms(20), 0) : descend(depth - 1)) + buffer[depth];
}

PROF NO_INLINE int descend_in_child(int depth) {
  volatile char buffer[1 << 20];
  buffer[depth] = 0;
  return (depth == 1 ? (sleep_ms(20), 0) : descend_in_child(depth - 1)) + buffer[depth];
}

static void *fork_before_any_range(void *unused) {
  if (fork() == 0) {
    may_begin("descend_in_child");
    descend_in_child(20);
    has_ended("descend_in_child");
    exit(0);
  }
  wait(NULL);
  may_begin("descend");
  descend(20);
  has_ended("descend");
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_attr_t big;
  pthread_attr_init(&big);
  pthread_attr_setstacksize(&big, 64 << 20);
  REQUIRE(pthread_create(&thread, &big, fork_before_any_range, NULL) == 0);
  pthread_join(thread, NULL);
}
