/* prof diff */
#include <string.h>

#include "cli.h"
#include "comparison.h"

static void add_runs(struct comparison *comparison, enum side side, char **paths, int count) {
  for (int i = 0; i < count; i++) {
    for (int earlier = 0; earlier < i; earlier++)
      if (strcmp(paths[earlier], paths[i]) == 0)
        fail("%s is named twice on one side, and is only one run", paths[i]);
    comparison_add_run(comparison, side, paths[i]);
  }
}

/* A slip such as base/ for new/ would pass every time. */
static void check_sides_differ(char **base, int base_count, char **changed, int changed_count) {
  for (int i = 0; i < base_count; i++)
    for (int j = 0; j < changed_count; j++)
      if (strcmp(base[i], changed[j]) == 0)
        fail("%s is named on both sides, so the gate would compare it with itself", base[i]);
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
  for (int option; (option = next_option(&diff_command, separator, argv, ":h", options)) != -1;) {
    if (option == 'm') comparison.is_markdown = true;
    if (option == 'f') comparison_set_gate(&comparison);
  }
  comparison_refuse_late_gate(&comparison, argv + optind);

  int first_new = separator + 1;
  if (separator == argc && argc - optind == 2) first_new = separator = argc - 1;
  if (optind >= separator || first_new >= argc)
    fail("diff needs profiles on both sides of --; see prof diff --help");
  if (comparison.has_gate)
    check_sides_differ(argv + optind, separator - optind, argv + first_new, argc - first_new);
  add_runs(&comparison, BASE, argv + optind, separator - optind);
  add_runs(&comparison, NEW, argv + first_new, argc - first_new);
  return comparison_finish(&comparison);
}

const struct command diff_command = {
    "diff", "compare two sets of saved runs, and fail on a regression",
    "usage: prof diff [OPTION...] BASE... -- NEW...\n\n" COMPARISON_OPTIONS_HELP
    "\nprof compare makes the runs too, and alternates them.\n",
    run};
