// Ranges in thread-local destructors of both kinds, up to the last round, and a marker that ends in
// one. A marker that is never ended stops with its thread.
// FLAGS: -O2 -pthread
// EXPECT: 50 Local::~Local
// EXPECT: 200 destroy_key
// EXPECT: 50 whole thread
// EXPECT: 50 never ended
// TIME: 0 never ended
// MAX: 0 never ended
// STDERR: ^Note: left without an end.*: never ended \(50 calls\)$
#include <prof/markers.h>
#include <pthread.h>
#include <thread>

#include "testing.h"

static pthread_key_t key;
static char rounds[4];

struct Local {
  PROF ~Local() {}
};

PROF static void destroy_key(void *value) {
  char *round = static_cast<char *>(value);
  if (round == rounds) print("whole thread", false);
  if (round != &rounds[3]) pthread_setspecific(key, round + 1);
}

static void run() {
  thread_local Local local;
  print("whole thread", true);
  may_begin("never ended");
  print("never ended", true);
  pthread_setspecific(key, rounds);
}

int main() {
  pthread_key_create(&key, destroy_key);
  for (int i = 0; i < 50; i++) {
    std::thread(run).join();
    has_ended("never ended");
  }
  sleep_ms(200);
}
// NO-SANITIZER: thread
