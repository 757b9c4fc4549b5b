// usage: steps KIND N. Step K holds one range labelled K. KIND says what ends a step.
#include <prof/markers.h>
#include <prof/prof.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "testing.h"

static void work(int step) {
  char label[16];
  snprintf(label, sizeof label, "%d", step);
  prof_begin(label);
  prof_end(label);
}

PROF static void function(int step) { work(step); }

static void make_step(const char *kind, int step) {
  if (!strcmp(kind, "function")) {
    function(step);
  } else if (!strcmp(kind, "marker")) {
    print("marker", true);
    work(step);
    print("marker", false);
  } else if (!strcmp(kind, "scope")) {
    PROF_SCOPE("scope");
    work(step);
  } else if (!strcmp(kind, "span")) {
    prof_span span = prof_span_begin("span");
    work(step);
    prof_span_end(span);
  } else {
    work(step);
    prof_step();
  }
}

static void on_cycle(uint64_t step, void *kind) {
  struct prof_stats all = {.size = sizeof all};
  prof_query(NULL, &all);
  printf("%lu:%lu\n", step, all.count);
  if (!strcmp(kind, "exit")) exit(0);
}

static void *make_many_steps(void *count) {
  for (int step = 0; step < *(int *)count; step++) make_step("function", 0);
  return NULL;
}

int main(int argc, char **argv) {
  REQUIRE(argc == 3);
  int count = (int)strtol(argv[2], NULL, 10);
  prof_set_cycle_callback(on_cycle, argv[1]);
  if (!strcmp(argv[1], "threads")) {
    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, make_many_steps, &count) == 0);
    make_many_steps(&count);
    return pthread_join(other, NULL);
  }
  for (int step = 0; step < count; step++) {
    if (!strcmp(argv[1], "switch")) (step % 2 ? prof_disable : prof_enable)();
    make_step(argv[1], step);
  }
}
