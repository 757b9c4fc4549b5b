/* A scenario checks the profiler against ground truth, by itself: it exits 0 if all is well. The
 * same program runs on the simulator in the tests, and on hardware in tools/dev gpu-test. */
#ifndef SCENARIO_H
#define SCENARIO_H

#include <prof/prof.h>
#include <stdlib.h>
#include <string.h>

#include "testing.h"

enum { MIB = 1024 * 1024, REPORT_SIZE = 16384 };

/* What prof_print gives now. */
static inline const char *report(size_t iterations) {
  static char text[REPORT_SIZE];
  FILE *stream = fmemopen(text, sizeof text, "w");
  REQUIRE(stream);
  prof_print(stream, NULL, iterations);
  fclose(stream);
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

static inline void expect_within(const char *text, const char *label, const char *heading,
                                 double low, double high) {
  double actual = figure(text, label, heading);
  if (actual >= low && actual <= high) return;
  fprintf(stderr, "%s\n%s of %s is %g, not within %g to %g\n", text, heading, label, actual, low,
          high);
  _exit(1);
}

static inline void expect(const char *text, const char *label, const char *heading, double value) {
  expect_within(text, label, heading, value, value);
}

#endif
