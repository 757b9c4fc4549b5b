// usage: counting [SCENARIO]. Counters and tags, wherever a range can be.
#include <prof/markers.h>
#include <prof/prof.h>
#include <pthread.h>
#include <setjmp.h>
#include <string.h>

#include "testing.h"

static jmp_buf back;

static void odd(int depth);

PROF static void even(int depth) {
  prof_count("ops", 1);
  if (depth) odd(depth - 1);
}

PROF static void odd(int depth) {
  prof_count("ops", 100);
  even(depth - 1);
}

PROF static void *worker(void *unused) {
  for (int i = 0; i < 10000; i++) even(4);
  return unused;
}

PROF static void shaped(int size) {
  prof_count("flops", size);
  prof_tag("first try");
  prof_tag("%dx%d", size, size);
  prof_count("flops", size);
  prof_count("bytes", 4);
  if (size == 3) shaped(2);
}

PROF static void late(int depth, bool is_tagged) {
  prof_count("items", depth ? 100 : 1);
  if (depth) late(depth - 1, is_tagged);
  if (is_tagged) prof_tag("%d", depth);
}

PROF static void jumps(void) {
  prof_tag("left");
  longjmp(back, 1);
}

static void count_everywhere(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) REQUIRE(pthread_create(&threads[i], NULL, worker, NULL) == 0);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);

  prof_count("ops", 7);
  prof_tag("no range");
  prof_disable();
  prof_count("ops", 1000);
  prof_enable();

  char name[] = "a rather long name 0";
  print("first", true);
  print("second", true);
  for (int i = 0; i < 5; i++) {
    name[sizeof name - 2] = (char)('0' + i % 2);
    prof_count(name, 1);
  }
  prof_count("huge", INT64_MAX);
  print("first", false);
  prof_count("huge", 2);
  prof_count("huge", INT64_MAX);
  prof_count("\"</script>", -3);
  print("second", false);

  for (int i = 0; i < 3; i++) shaped(2 + i % 2);
  late(1, false);
  late(1, true);
  print("marker", true);
  prof_tag("outer");
  print("marker", true);
  prof_tag("inner");
  print("marker", false);
  prof_count("bytes", 1);
  print("marker", false);
  if (!setjmp(back)) jumps();
}

int main(int argc, char **argv) {
  const char *scenario = argc > 1 ? argv[1] : "";
  prof_count("forgotten", 1);
  prof_reset();
  if (!*scenario) count_everywhere();
  for (int i = 0; !strcmp(scenario, "many") && i < 600; i++) {
    char name[16];
    snprintf(name, sizeof name, "c%d", i % 300);
    PROF_SCOPE("scope");
    prof_tag("%0*d", i % 300 ? 1 : 1000, i % 300);
    prof_count(name, 1);
  }
  if (!strcmp(scenario, "null")) prof_count(NULL, 1);
}
