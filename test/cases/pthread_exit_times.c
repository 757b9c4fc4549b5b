// A range that pthread_exit leaves ends with its thread.
// FLAGS: -O2 -pthread
// EXPECT: 1 leave
// TIME: 20 leave
// STDERR: ^Note: left without an end.*: leave$
#include <pthread.h>

#include "testing.h"

PROF static void *leave(void *result) {
  sleep_ms(20);
  pthread_exit(result);
}

int main(void) {
  pthread_t thread;
  may_begin("leave");
  REQUIRE(pthread_create(&thread, NULL, leave, NULL) == 0);
  pthread_join(thread, NULL);
  has_ended("leave");
  sleep_ms(200);
}
