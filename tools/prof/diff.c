/* prof diff */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "comparison.h"

static double parse_percent(const char *text) {
  char *end;
  double percent = strtod(text, &end);
  if (end == text || strcmp(end + (*end == '%'), "") != 0 || !isfinite(percent) || percent < 0)
    fail("--fail-above takes a percentage such as 5 or 2.5, not \"%s\"", text);
  return percent;
}

static void add_runs(struct comparison *comparison, enum side side, char **paths, int count) {
  for (int i = 0; i < count; i++) {
    for (int earlier = 0; earlier < i; earlier++)
      if (strcmp(paths[earlier], paths[i]) == 0)
        fail("%s is named twice on one side, and is only one run", paths[i]);
    comparison_add_run(comparison, side, paths[i]);
  }
}

static void check_gate(const struct comparison *comparison) {
  const size_t *runs = comparison->runs, *counts = comparison->verdict_counts;
  if (runs[BASE] < FEWEST_RUNS_FOR_GATE || runs[NEW] < FEWEST_RUNS_FOR_GATE)
    fail("too few runs for a gate: it needs %d on each side, and has %lu and %lu; prof run -n 10 "
         "makes more",
         FEWEST_RUNS_FOR_GATE, runs[BASE], runs[NEW]);
  if (!counts[UNCHANGED] && !counts[FASTER] && !counts[SLOWER] && !counts[REGRESSION])
    fail("the gate has nothing to judge: no range is in %d runs of each side",
         FEWEST_RUNS_FOR_GATE);
}

static int run(int argc, char **argv) {
  static const struct option options[] = {{"fail-above", required_argument, NULL, 'f'},
                                          {"markdown", no_argument, NULL, 'm'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  /* getopt would take the -- for the end of the options, and lose its place. */
  int separator = 1;
  while (separator < argc && strcmp(argv[separator], "--") != 0) separator++;
  struct comparison comparison = {0};
  enum comparison_style style = output_has_colour() ? COLOURED : PLAIN;
  for (int option; (option = next_option(&diff_command, separator, argv, ":h", options)) != -1;) {
    if (option == 'm') style = MARKDOWN;
    if (option != 'f') continue;
    comparison.has_gate = true;
    comparison.gate_percent = parse_percent(optarg);
  }

  int first_new = separator + 1;
  if (separator == argc && argc - optind == 2) first_new = separator = argc - 1;
  if (optind >= separator || first_new >= argc)
    fail("diff needs profiles on both sides of --; see prof diff --help");
  add_runs(&comparison, BASE, argv + optind, separator - optind);
  add_runs(&comparison, NEW, argv + first_new, argc - first_new);
  comparison_judge(&comparison);
  if (comparison.has_gate) check_gate(&comparison);

  comparison_write(output_open(NULL), &comparison, style);
  output_close();
  return comparison.verdict_counts[REGRESSION] ? EXIT_REGRESSION : 0;
}

const struct command diff_command = {
    "diff", "compare two sets of runs, and fail on a regression",
    "usage: prof diff [OPTION...] BASE... -- NEW...\n\n"
    "  --fail-above PERCENT   exit 1 if a range is significantly slower, and by more than this;\n"
    "                         it needs at least 3 runs on each side, and 10 is good\n"
    "  --markdown             print a Markdown table\n",
    run};
