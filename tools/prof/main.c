#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "report/files.h"

static const struct command *const commands[] = {
    &run_command,  &report_command, &export_command, &compare_command,
    &diff_command, &merge_command,  &fetch_command,  &subtract_command};

static void print_usage(FILE *out) {
  fputs("usage: prof COMMAND ...\n\n", out);
  for (size_t i = 0; i < LENGTH_OF(commands); i++)
    fprintf(out, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
  fputs("\nprof COMMAND --help tells more, and prof --version gives the version.\n", out);
}

int main(int argc, char **argv) {
  json_set_alloc_funcs(malloc_or_fail, free);
  if (argc < 2) {
    print_usage(stderr);
    return EXIT_TROUBLE;
  }
  for (size_t i = 0; i < LENGTH_OF(commands); i++)
    if (strcmp(argv[1], commands[i]->name) == 0) return commands[i]->run(argc - 1, argv + 1);
  if (strcmp(argv[1], "--version") == 0)
    printf("prof %s (profile format %d)\n", PROF_VERSION, PROFILE_FORMAT_VERSION);
  else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
    print_usage(stdout);
  else
    fail("%s is not a command; see prof --help", argv[1]);
  return 0;
}
