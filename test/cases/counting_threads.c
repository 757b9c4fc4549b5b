// Counters and tags on threads, with reports meanwhile, lose nothing.
// FLAGS: -O1 -pthread -lprofrt
// EXPECT: 40000 leaf [0]
// EXPECT: 40000 leaf [1]
// STDERR: ^leaf \[1\] +120000 +120000
#include <prof/prof.h>
#include <pthread.h>

#include "testing.h"

PROF static void leaf(int i) {
  prof_count("items", 3);
  prof_tag("%d", i % 2);
}

static void *work(void *unused) {
  for (int i = 0; i < 20000; i++) leaf(i);
  return unused;
}

int main(void) {
  pthread_t threads[4];
  struct prof_stats stats = {.size = sizeof stats};
  for (int i = 0; i < 4; i++) REQUIRE(pthread_create(&threads[i], NULL, work, NULL) == 0);
  for (int i = 0; i < 20; i++) prof_query(NULL, &stats);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}
