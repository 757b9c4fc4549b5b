// Spans overlap without being recursion, end on another thread, and may be ended twice or never.
// FLAGS: -O2 -pthread -lprofrt
// EXPECT: 3 request
// EXPECT: 1 forgotten
// TIME: 90 request
// STDERR: ^Note: still open when the program ended.*: forgotten$
// NOT: recursion
#include <prof/prof.h>
#include <pthread.h>

#include "testing.h"

static prof_span requests[3];

static void *reply(void *unused) {
  for (int i = 0; i < 3; i++) prof_span_end(requests[i]);
  return unused;
}

int main(void) {
  for (int i = 0; i < 3; i++) {
    may_begin("request");
    requests[i] = prof_span_begin("request");
  }
  sleep_ms(30);
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, reply, NULL) == 0);
  pthread_join(thread, NULL);
  for (int i = 0; i < 3; i++) has_ended("request");
  (void)prof_span_begin("forgotten");
  reply(NULL);
  sleep_ms(200);
}
