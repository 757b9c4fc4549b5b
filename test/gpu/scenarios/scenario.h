/* A scenario checks the profiler against ground truth, by itself. The same program runs on the
 * simulator in the tests, and on hardware through tools/gpu-test.sh, which explains the comments at
 * its top. */
#ifndef SCENARIO_H
#define SCENARIO_H

#include <dlfcn.h>
#include <prof/prof.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "testing.h"

enum { MIB = 1024 * 1024, REPORT_SIZE = 256 * 1024, SKIPPED = 77 };

static inline bool is_simulated(void) {
  return dlsym(dlopen(NULL, RTLD_NOW), "simulator_calls_by_profiler");
}

/* What prof_print gives now. */
static inline const char *report(size_t iterations) {
  static char text[REPORT_SIZE];
  FILE *stream = fmemopen(text, sizeof text, "w");
  REQUIRE(stream);
  prof_print(stream, NULL, iterations);
  fclose(stream);
  fputs(text, stderr);
  return text;
}

/* A cell of the table: times in milliseconds, sizes in bytes, and -1 if it is not an exact figure.
 * Each figure ends where its heading does. */
static inline double figure(const char *text, const char *label, const char *heading) {
  static const struct {
    const char *name;
    double scale;
  } units[] = {{"", 1},  {"ns", 1e-6},  {"us", 1e-3}, {"ms", 1},           {"s", 1e3},
               {"B", 1}, {"KiB", 1024}, {"MiB", MIB}, {"GiB", 1024. * MIB}};
  char line_start[64], column[32];
  snprintf(line_start, sizeof line_start, "\n%s ", label);
  snprintf(column, sizeof column, " %s", heading);
  const char *headings = strstr(text, "\nLabel "), *row = strstr(text, line_start);
  const char *place = headings ? strstr(headings, column) : NULL;
  if (!row || !place) return -1;
  const char *end = row + (place - headings) + strlen(column), *start = end;
  while (start[-1] != ' ') start--;
  char *unit;
  double number = strtod(start, &unit);
  for (size_t i = 0; unit != start && i < sizeof units / sizeof *units; i++)
    if ((size_t)(end - unit) == strlen(units[i].name) && !strncmp(unit, units[i].name, end - unit))
      return number * units[i].scale;
  return -1;
}

/* The most that a report may show for a time. It rounds to four digits, and its clock is calibrated
 * against that of now_ms. */
static inline double with_error(double milliseconds) { return milliseconds * 1.001 + 0.01; }

/* A GPU is rare, so the hardware suite has a scenario go on after a wrong figure, and looks for
 * these lines. */
static inline void check(const char *label, const char *what, double actual, double low,
                         double high) {
  bool is_right = actual >= low && actual <= high;
  fprintf(stderr, "%s: %s of %s is %.9g, and should be from %.9g to %.9g\n",
          is_right ? "right" : "WRONG", what, label, actual, low, high);
  if (!is_right && !getenv("GPU_TEST_GOES_ON")) _exit(1);
}

/* For a ratio that holds only on a real device, since a busy machine stretches the simulator's
 * times. The suite's summary shows it either way. */
static inline void check_on_hardware(const char *label, const char *what, double ratio, double low,
                                     double high) {
  fprintf(stderr, "measured: %s of %s is %.4f\n", what, label, ratio);
  if (!is_simulated()) check(label, what, ratio, low, high);
}

/* The events must lie inside the range. */
static inline void expect_as_events(const char *label, double range_ms, double events_ms) {
  check(label, "time", range_ms, 0.98 * events_ms, 1e9);
  check_on_hardware(label, "time over that of CUDA events", range_ms / events_ms, 0.98, 1.02);
}

static inline double microseconds_each(void (*run)(void)) {
  enum { CALLS = 2000 };
  double start = now_ms();
  for (int i = 0; i < CALLS; i++) run();
  return (now_ms() - start) * 1000 / CALLS;
}

/* The two take turns, and the best batch of each counts, so that a disturbance favours neither. */
static inline void expect_cheap(void (*empty_range)(void), void (*two_syncs)(void)) {
  enum { BATCHES = 10 };
  double range = 1e9, bare = 1e9;
  for (int i = 0; i < BATCHES; i++) {
    double one_range = microseconds_each(empty_range), one_bare = microseconds_each(two_syncs);
    if (one_range < range) range = one_range;
    if (one_bare < bare) bare = one_bare;
  }
  fprintf(stderr, "measured: a range costs %.3f us, and two bare syncs %.3f us\n", range, bare);
  check_on_hardware("a range", "cost over that of two syncs", range / bare, 0, 1.1);
}

static inline void expect_within(const char *text, const char *label, const char *heading,
                                 double low, double high) {
  check(label, heading, figure(text, label, heading), low, high);
}

static inline void expect(const char *text, const char *label, const char *heading, double value) {
  expect_within(text, label, heading, value, value);
}

#endif
