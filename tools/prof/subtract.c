/* prof subtract */
#include "result.h"
#include "subtract_profiles.h"

static int run(int argc, char **argv) {
  static const struct option options[] = {
      {"output", required_argument, NULL, 'o'}, {"help", no_argument, NULL, 'h'}, {0}};
  const char *output = NULL;
  while (next_option(&subtract_command, argc, argv, ":ho:", options) != -1) output = optarg;
  if (argc - optind != 2) fail("subtract takes two profiles; see prof subtract --help");
  result_check_name(&subtract_command, output);
  struct named_profile earlier = {.name = argv[optind]}, later = {.name = argv[optind + 1]};
  load(earlier.name, &earlier.profile, &heap);
  load(later.name, &later.profile, &heap);
  subtract_profiles(&later, &earlier);
  result_write(&later.profile, output);
  return 0;
}

const struct command subtract_command = {
    "subtract", "give the interval between two profiles of one run",
    "usage: prof subtract [-o OUT] EARLIER LATER\n\n"
    "  -o OUT   also save the interval, as a profile that the other commands read\n\n"
    "The two may come from prof fetch, prof_save, PROF_FLUSH or the end of the run.\n",
    run};
