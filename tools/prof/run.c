/* prof run */
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"

enum { EXIT_BY_SIGNAL = 128 };

/* Earlier runs are kept, so that runs can be added to a folder. */
static void choose_path(char path[PATH_MAX], const char *folder, unsigned *number) {
  do {
    if (snprintf(path, PATH_MAX, "%s/run-%03u.json", folder, ++*number) >= PATH_MAX)
      fail("the name of the folder is too long");
  } while (access(path, F_OK) == 0);
}

static char *append_escaped(char *next, const char *text) {
  if (strchr(text, ','))
    fail("%s: PROF_OUTPUT cannot name a path with a comma; choose another -o", text);
  for (; *text; text++) {
    if (*text == '%') *next++ = '%';
    *next++ = *text;
  }
  return next;
}

/* Absolute, since the command may change folder before it starts the program. */
static void set_output(const char *path) {
  char here[PATH_MAX], *value = allocate(4, PATH_MAX), *next = value;
  if (path[0] != '/' && getcwd(here, sizeof here)) next = stpcpy(append_escaped(next, here), "/");
  append_escaped(next, path);
  require_memory(setenv("PROF_OUTPUT", value, 1) == 0);
}

static void do_nothing(int number) { (void)number; }

static int run_once(char **command) {
  pid_t child;
  int status, error = posix_spawnp(&child, command[0], NULL, NULL, command, environ);
  if (error) fail("cannot run %s: %s", command[0], strerror(error));
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR) fail("cannot wait for %s: %s", command[0], strerror(errno));
  return WIFSIGNALED(status) ? EXIT_BY_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
}

static int run(int argc, char **argv) {
  static const struct option options[] = {{"help", no_argument, NULL, 'h'}, {0}};
  uint64_t runs = 1;
  const char *folder = "profiles";
  for (int option; (option = next_option(&run_command, argc, argv, "+:hn:o:", options)) != -1;) {
    if (option == 'n') runs = option_count("-n");
    if (option == 'o') folder = optarg;
  }
  if (optind == argc || !*folder)
    fail("run needs a command, and a folder if -o is given; see prof run --help");

  /* Ctrl-C reaches the program too, which saves its profile and ends the series. */
  if (signal(SIGINT, do_nothing) == SIG_IGN) signal(SIGINT, SIG_IGN);
  for (unsigned number = 0; runs--;) {
    char path[PATH_MAX];
    choose_path(path, folder, &number);
    set_output(path);
    int status = run_once(argv + optind);
    if (access(path, F_OK) == 0)
      fprintf(stderr, "Saved %s\n", path);
    else if (!status)
      fail("%s did not save %s; build it with -fplugin=libprofrewrite.so, and mark some code",
           argv[optind], path);
    if (status) {
      fprintf(stderr, "prof: %s ended with status %d\n", argv[optind], status);
      return status;
    }
  }
  return 0;
}

const struct command run_command = {
    "run", "run a program, and save its profile",
    "usage: prof run [-n N] [-o DIR] -- COMMAND...\n\n"
    "  -n N     run it N times\n"
    "  -o DIR   save run-001.json and so on there, beside any earlier runs (default: profiles)\n\n"
    "A run that fails ends the series, and its status is prof's.\n",
    run};
