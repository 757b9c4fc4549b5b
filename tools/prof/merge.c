/* prof merge */
#include <string.h>

#include "cli.h"
#include "merge_profiles.h"
#include "merge_traces.h"
#include "report/files.h"
#include "report/report.h"

static int run(int argc, char **argv) {
  static const struct option options[] = {
      {"output", required_argument, NULL, 'o'}, {"help", no_argument, NULL, 'h'}, {0}};
  const char *output = NULL;
  while (next_option(&merge_command, argc, argv, ":ho:", options) != -1) output = optarg;
  if (!output || optind == argc) fail("merge needs -o OUT, and files; see prof merge --help");
  const char *extension = strrchr(output, '.');
  if (extension && (strcasecmp(extension, ".csv") == 0 || strcasecmp(extension, ".txt") == 0))
    fail("merge writes JSON, not %s; prof export and prof report make the others from that",
         extension);
  size_t count = (size_t)(argc - optind);
  if (is_trace(argv[optind])) {
    merge_traces(argv + optind, count, output);
    return 0;
  }

  struct profile merged;
  merge_profiles(argv + optind, count, &merged);
  json_write(output_open(output), &merged);
  output_close();
  if (strcmp(output, "-") == 0 || whole_file_is_stream(output)) return 0;
  struct report_style style = {.parts = 1u << REPORT_TABLE,
                               .limit = REPORT_NO_LIMIT_GIVEN,
                               .has_colour = output_has_colour()};
  require_memory(report_write(output_open(NULL), &merged, &style, &heap));
  output_close();
  return 0;
}

const struct command merge_command = {
    "merge", "join the profiles, or the traces, of a job's ranks",
    "usage: prof merge -o OUT FILE...\n\n"
    "Profiles are added up, and the report compares the ranks. Traces are put on one clock.\n",
    run};
