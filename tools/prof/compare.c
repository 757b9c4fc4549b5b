/* prof compare */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "comparison.h"
#include "preloading.h"
#include "run.h"

enum { USUAL_RUNS = 10 };

struct contest {
  char **commands[SIDE_COUNT];
  const char *folder;
  uint64_t runs;
  struct preloading preloading;
};

/* The order is base, new, new, base and so on. Each run then has a partner that met nearly the same
 * machine, and neither side always goes first. */
static void alternate(const struct contest *contest, struct comparison *comparison) {
  static const char *const side_names[SIDE_COUNT] = {"base", "new"};
  for (uint64_t pair = 0; pair < contest->runs; pair++)
    for (uint64_t turn = 0; turn < SIDE_COUNT; turn++) {
      enum side side = (pair + turn) % SIDE_COUNT;
      const char *path, *folder = joined(contest->folder, "/", side_names[side]);
      /* Its own status could be taken for a verdict. */
      if (run_for_profile(contest->commands[side], folder, &contest->preloading, &path))
        fail("nothing was compared, since run %lu of the %s command failed or was stopped",
             pair + 1, side_names[side]);
      comparison_add_run(comparison, side, path);
    }
}

static int run(int argc, char **argv) {
  static const struct option options[] = {{"fail-above", required_argument, NULL, 'f'},
                                          {"markdown", no_argument, NULL, 'm'},
                                          PRELOADING_OPTIONS,
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  struct comparison comparison = {0};
  struct contest contest = {.folder = "profiles", .runs = USUAL_RUNS};
  for (int option;
       (option = next_option(&compare_command, argc, argv, "+:hn:o:", options)) != -1;) {
    if (option == 'f') comparison_set_gate(&comparison);
    if (option == 'm') comparison.is_markdown = true;
    if (option == 'n') contest.runs = option_count("-n");
    if (option == 'o') contest.folder = optarg;
    preloading_take_option(&contest.preloading, option);
  }
  comparison_refuse_late_gate(&comparison, argv + optind);
  int separator = optind;
  while (separator < argc && strcmp(argv[separator], "--") != 0) separator++;
  if (separator == optind || separator + 1 >= argc || !*contest.folder)
    fail("compare needs a command on each side of --, and a folder if -o is given; see prof "
         "compare --help");
  if (comparison.has_gate && contest.runs < FEWEST_RUNS_FOR_GATE)
    fail("too few runs for a gate: -n must be at least %d", FEWEST_RUNS_FOR_GATE);
  preloading_start(&contest.preloading);
  argv[separator] = NULL;
  contest.commands[BASE] = argv + optind;
  contest.commands[NEW] = argv + separator + 1;

  /* Standard output is for the comparison alone, so that it can go to a file. */
  int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (output < 0) fail("cannot write standard output: %s", strerror(errno));
  dup2(STDERR_FILENO, STDOUT_FILENO);
  alternate(&contest, &comparison);
  dup2(output, STDOUT_FILENO);
  return comparison_finish(&comparison);
}

const struct command compare_command = {
    "compare", "run two builds by turns, and fail on a regression",
    "usage: prof compare [OPTION...] BASE_COMMAND... -- NEW_COMMAND...\n\n" COMPARISON_OPTIONS_HELP
    "  -n N                   run each command N times (default: 10)\n"
    "  -o DIR                 save the runs in DIR/base and DIR/new (default: profiles)\n"
    "  --sample[=RATE]        sample them, as prof run does\n"
    "  --nvtx, --kokkos, --heap  record these too, as prof run does\n\n"
    "What the commands print goes to standard error. A run that fails gives exit status 2.\n",
    run};
