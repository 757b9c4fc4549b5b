/* Each way of opening a region, by the name in argv[1]. It prints what the region computed. */
#include <prof/markers.h>
#include <prof/prof.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>

#include "testing.h"

int omp_get_thread_num(void); /* only one version of Clang can have <omp.h> installed */

/* Recent Clangs call this, and older versions of libomp lack it. */
__attribute__((weak)) void end_dispatch(void) __asm__("__kmpc_dispatch_deinit");
void end_dispatch(void) {}

static _Atomic long calls;

PROF static void work(void) { calls++; }
PROF static void nap(long milliseconds) { sleep_ms(milliseconds); }

static void team_works(void) {
#pragma omp parallel num_threads(4)
  work();
}

PROF static void first(void) { team_works(); }
PROF static void second(void) { team_works(); }

PROF static void shared_workers(void) {
  first();
  second();
  first();
}

/* Before each region the workers serve another opener, to whom a missed region's calls would go. */
#define PRAGMA(text) _Pragma(#text)
#define LOOP(...)                                                                                  \
  first();                                                                                         \
  PRAGMA(omp parallel for num_threads(4) schedule(__VA_ARGS__))                                    \
  for (int i = 0; i < 8; i++) nap(1)

PROF static void loops(void) {
  LOOP(static);
  LOOP(auto);
  LOOP(dynamic);
  LOOP(guided);
  LOOP(runtime);
  LOOP(monotonic : dynamic);
  LOOP(monotonic : guided);
  LOOP(monotonic : runtime);
  LOOP(nonmonotonic : runtime);
}

/* Neither section can end until the other has begun, so one is on a worker. */
static void meet(void) {
  work();
  while (calls < 2) sleep_ms(1);
}

PROF static void sections(void) {
#pragma omp parallel sections num_threads(2)
  {
#pragma omp section
    meet();
#pragma omp section
    meet();
  }
}

/* The workers run these when their bodies have returned. */
PROF static void tasks(void) {
  long sum = 0;
#pragma omp parallel num_threads(4) reduction(task, + : sum)
#pragma omp master
  for (int i = 1; i <= 16; i++) {
#pragma omp task in_reduction(+ : sum)
    {
      nap(1);
      sum += i;
    }
  }
  printf("%ld\n", sum);
}

PROF static void inner(void) {
#pragma omp parallel num_threads(2)
  work();
}

PROF static void nested(void) {
  for (int round = 0; round < 3; round++) {
#pragma omp parallel num_threads(2)
    inner();
  }
}

PROF static void teams(void) {
  first();
#pragma omp teams num_teams(2)
  work();
}

static void *open_second(void *unused) {
  second();
  return unused;
}

PROF static void two_openers(void) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, open_second, NULL) == 0);
  first();
  pthread_join(thread, NULL);
}

static void outside(void) {
  first();
  team_works();
}

static void markers(void) {
  print("opener", true);
#pragma omp parallel num_threads(4)
  {
    print("inside", true);
    prof_count("items", 1);
    print("inside", false);
    prof_count("items", 10);
  }
  print("opener", false);
}

/* Each worker's marker stays open from one region to the next. */
static void lasting_markers(void) {
  print("begins", true);
#pragma omp parallel num_threads(4)
  if (omp_get_thread_num()) prof_begin("lasting");
  print("begins", false);
  print("ends", true);
#pragma omp parallel num_threads(4)
  {
    work();
    if (omp_get_thread_num()) prof_end("lasting");
  }
  print("ends", false);
}

PROF static void recursive(int depth) {
  prof_count("items", 1);
  if (!depth) return;
#pragma omp parallel num_threads(3)
  recursive(0);
}

static void recursion(void) { recursive(1); }

static void in_the_middle(void (*action)(void)) {
#pragma omp parallel num_threads(4)
  {
    work();
#pragma omp barrier
#pragma omp single
    action();
    work();
  }
}

PROF static void reset(void) {
  in_the_middle(prof_reset);
  first();
}

PROF static void switched_on(void) {
  first();
  prof_disable();
  in_the_middle(prof_enable);
}

static void scheduled(void) {
  for (int step = 0; step < 4; step++) {
    first();
    prof_step();
  }
}

PROF static void forked(void) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num()) {
    work();
    pid_t child = fork();
    if (!child) {
      work();
      _exit(prof_save("child.json"));
    }
    waitpid(child, NULL, 0);
  }
}

PROF static void exits(void) {
#pragma omp parallel num_threads(2)
  {
    print("open", true);
    calls++;
    while (calls < 2 || omp_get_thread_num()) sleep_ms(1);
    _exit(prof_save("exits.json"));
  }
}

PROF static void uneven(void) {
#pragma omp parallel num_threads(4)
  if (omp_get_thread_num()) nap(10L * omp_get_thread_num());
}

/* Clang passes each of these to the body as an argument. */
#define TEN(EACH, n)                                                                               \
  EACH(n##0)                                                                                       \
  EACH(n##1)                                                                                       \
  EACH(n##2)                                                                                       \
  EACH(n##3)                                                                                       \
  EACH(n##4)                                                                                       \
  EACH(n##5)                                                                                       \
  EACH(n##6)                                                                                       \
  EACH(n##7)                                                                                       \
  EACH(n##8)                                                                                       \
  EACH(n##9)
#define FORTY(EACH) TEN(EACH, 1) TEN(EACH, 2) TEN(EACH, 3) TEN(EACH, 4)
#define DECLARE(n) long v##n = (n);
#define ADD(n) sum += v##n * (n);

PROF static void many_variables(void) {
  FORTY(DECLARE)
  long sum = 0;
#pragma omp parallel num_threads(4) reduction(+ : sum)
  {
    FORTY(ADD)
    work();
  }
  printf("%ld\n", sum);
}

int main(int argc, char **argv) {
  REQUIRE(argc == 2);
#define CASE(name)                                                                                 \
  if (strcmp(argv[1], #name) == 0) name();
  CASE(shared_workers)
  CASE(loops)
  CASE(sections)
  CASE(tasks)
  CASE(nested)
  CASE(teams)
  CASE(two_openers)
  CASE(outside)
  CASE(markers)
  CASE(lasting_markers)
  CASE(recursion)
  CASE(reset)
  CASE(switched_on)
  CASE(scheduled)
  CASE(forked)
  CASE(exits)
  CASE(uneven)
  CASE(many_variables)
}
