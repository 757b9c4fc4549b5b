/* prof merge */
#include "merge_profiles.h"
#include "merge_traces.h"
#include "result.h"

static int run(int argc, char **argv) {
  static const struct option options[] = {
      {"output", required_argument, NULL, 'o'}, {"help", no_argument, NULL, 'h'}, {0}};
  const char *output = NULL;
  while (next_option(&merge_command, argc, argv, ":ho:", options) != -1) output = optarg;
  if (!output || optind == argc) fail("merge needs -o OUT, and files; see prof merge --help");
  result_check_name(&merge_command, output);
  size_t count = (size_t)(argc - optind);
  if (is_trace(argv[optind])) {
    merge_traces(argv + optind, count, output);
    return 0;
  }

  struct merger *merger = merger_new();
  for (int i = optind; i < argc; i++) {
    struct scratch scratch = {0};
    struct profile part;
    load(argv[i], &part, &scratch);
    merger_add(merger, argv[i], &part, &scratch);
    scratch_free(&scratch);
  }
  result_write(merger_finish(merger), output);
  return 0;
}

const struct command merge_command = {
    "merge", "join the profiles, or the traces, of a job's ranks",
    "usage: prof merge -o OUT FILE...\n\n"
    "Profiles are added up, and the report compares the ranks. Traces are put on one clock.\n",
    run};
