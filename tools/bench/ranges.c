/* Times loops of ranges beside the floor, two bare reads of the processor's counter. Each round
 * runs the floor and then a loop; the result is the median of the rounds' ratios.
 *
 * usage: ranges LOOP [R]  over R rounds, prints the ratio, and the floor in nanoseconds
 *        ranges burst     the same for one long round, which leaves a trace's writer no pause
 *        ranges clock     the same for the flat loop, with two clock_gettime calls as the floor
 *        ranges calls N   only makes N calls
 *        ranges memory N  prints the peak memory in KiB after N ranges */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <prof/markers.h>
#include <prof/prof.h>

enum { ROUNDS = 101, RANGES_PER_ROUND = 128 * 1024, NESTING = 4, SIBLINGS = 64, RECURSION = 16 };

#define KEEP() __asm__ volatile("" ::: "memory")
#define RANGE PROF_FUNCTION __attribute__((noinline)) static void

static inline void read_counter(void) {
#if defined(__x86_64__)
  __asm__ volatile("rdtsc" ::: "rax", "rdx");
#else
  __asm__ volatile("mrs x9, cntvct_el0" ::: "x9");
#endif
}

static void floor_loop(long ranges) {
  for (long i = 0; i < ranges; i++) {
    read_counter();
    read_counter();
  }
}

static void clock_loop(long ranges) {
  struct timespec now;
  for (long i = 0; i < 2 * ranges; i++) clock_gettime(CLOCK_MONOTONIC, &now);
}

RANGE leaf(void) { KEEP(); }
RANGE third(void) { leaf(); }
RANGE second(void) { third(); }
RANGE first(void) { second(); }

RANGE recurse(int depth) {
  if (depth > 1) recurse(depth - 1);
  KEEP();
}

#define EIGHT(each, a)                                                                             \
  each(a##0) each(a##1) each(a##2) each(a##3) each(a##4) each(a##5) each(a##6) each(a##7)
// clang-format off
#define SIXTY_FOUR(each) EIGHT(each, 0) EIGHT(each, 1) EIGHT(each, 2) EIGHT(each, 3) \
                         EIGHT(each, 4) EIGHT(each, 5) EIGHT(each, 6) EIGHT(each, 7)
// clang-format on
#define DEFINE_SIBLING(number)                                                                     \
  RANGE sibling_##number(void) { KEEP(); }
#define CALL_SIBLING(number) sibling_##number();
SIXTY_FOUR(DEFINE_SIBLING)

static void flat_loop(long ranges) {
  for (long i = 0; i < ranges; i++) leaf();
}

static void nested_loop(long ranges) {
  for (long i = 0; i < ranges / NESTING; i++) first();
}

static void sibling_loop(long ranges) {
  for (long i = 0; i < ranges / SIBLINGS; i++) {
    SIXTY_FOUR(CALL_SIBLING)
  }
}

static void recursive_loop(long ranges) {
  for (long i = 0; i < ranges / RECURSION; i++) recurse(RECURSION);
}

static void marker_loop(long ranges) {
  for (long i = 0; i < ranges; i++) {
    print("marker", true);
    KEEP();
    print("marker", false);
  }
}

/* Weak, so that the ranges reach the runtime as they do with no link flag. */
#pragma weak prof_count

RANGE count_loop(long counts) {
  for (long i = 0; i < counts; i++) prof_count("flops", i);
}

RANGE long_count_loop(long counts) {
  for (long i = 0; i < counts; i++) prof_count("floating point operations issued", i);
}

RANGE counting_leaf(void) { prof_count("flops", 1); }

static void counting_range_loop(long ranges) {
  for (long i = 0; i < ranges; i++) counting_leaf();
}

static const struct loop {
  const char *name;
  void (*run)(long ranges);
  unsigned threads;
} loops[] = {
    {"flat", flat_loop, 1},
    {"nested", nested_loop, 1},
    {"threads", flat_loop, 2},
    {"siblings", sibling_loop, 1},
    {"recursive", recursive_loop, 1},
    {"markers", marker_loop, 1},
    {"count", count_loop, 1},
    {"long count", long_count_loop, 1},
    {"counting range", counting_range_loop, 1},
};

static pthread_barrier_t together;
static int rounds = ROUNDS;
static void (*floor_of_rounds)(long ranges) = floor_loop;

static double nanoseconds_each(void (*run)(long ranges), long ranges) {
  struct timespec start, end;
  pthread_barrier_wait(&together);
  clock_gettime(CLOCK_MONOTONIC, &start);
  run(ranges);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return (1e9 * (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec)) /
         (double)ranges;
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
  qsort(values, (size_t)rounds, sizeof *values, compare);
  return values[rounds / 2];
}

struct measurement {
  const struct loop *loop;
  double ratio, floor;
};

static void *measure(void *argument) {
  struct measurement *result = argument;
  double floors[ROUNDS], ratios[ROUNDS];
  for (int round = 0; round < rounds; round++) {
    floors[round] = nanoseconds_each(floor_of_rounds, RANGES_PER_ROUND);
    ratios[round] = nanoseconds_each(result->loop->run, RANGES_PER_ROUND) / floors[round];
  }
  result->ratio = median(ratios);
  result->floor = median(floors);
  return NULL;
}

static int print_cost(const struct loop *loop) {
  struct measurement ours = {.loop = loop}, other = {.loop = loop};
  pthread_t thread;
  pthread_barrier_init(&together, NULL, loop->threads);
  if (loop->threads > 1 && pthread_create(&thread, NULL, measure, &other) != 0) return 1;
  measure(&ours);
  if (loop->threads > 1) pthread_join(thread, NULL);
  printf("%f %f\n", other.ratio > ours.ratio ? other.ratio : ours.ratio, ours.floor);
  return 0;
}

static int print_burst_cost(void) {
  enum { RANGES_UNDER_TRACE_CAP = 4000000 };
  pthread_barrier_init(&together, NULL, 1);
  double floor = nanoseconds_each(floor_loop, RANGES_UNDER_TRACE_CAP);
  printf("%f %f\n", nanoseconds_each(flat_loop, RANGES_UNDER_TRACE_CAP) / floor, floor);
  return 0;
}

/* Anonymous memory alone: how many pages of the program's files are mapped is up to the kernel. */
static int print_memory(long ranges) {
  nested_loop(ranges);
  char line[256];
  FILE *status = fopen("/proc/self/smaps_rollup", "r");
  if (!status) return 1;
  while (fgets(line, sizeof line, status))
    if (strncmp(line, "Anonymous:", strlen("Anonymous:")) == 0)
      printf("%ld\n", strtol(strchr(line, ':') + 1, NULL, 10));
  return fclose(status);
}

int main(int argc, char **argv) {
  if (argc == 3 && strcmp(argv[1], "memory") == 0) return print_memory(strtol(argv[2], NULL, 10));
  if (argc == 2 && strcmp(argv[1], "burst") == 0) return print_burst_cost();
  if (argc == 3 && strcmp(argv[1], "calls") == 0) {
    flat_loop(strtol(argv[2], NULL, 10));
    return 0;
  }
  if (argc == 2 && strcmp(argv[1], "clock") == 0) {
    floor_of_rounds = clock_loop;
    return print_cost(loops);
  }
  if (argc == 3) rounds = (int)strtol(argv[2], NULL, 10) % (ROUNDS + 1);
  for (size_t i = 0; argc >= 2 && rounds > 0 && i < sizeof loops / sizeof *loops; i++)
    if (strcmp(argv[1], loops[i].name) == 0) return print_cost(&loops[i]);
  fputs("usage: ranges LOOP|burst|clock|calls N|memory N\n", stderr);
  return 2;
}
