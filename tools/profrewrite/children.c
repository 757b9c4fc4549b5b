#include "children.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static char *folder;
static bool keeps_input;
static FILE *last_output;
static volatile sig_atomic_t running_child, fatal_signal;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  remove(path);
  return 0;
}

static void remove_folder(void) {
  if (folder) nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  folder = NULL;
}

static void die_if_signalled(void) {
  if (!fatal_signal) return;
  remove_folder();
  signal(fatal_signal, SIG_DFL);
  raise(fatal_signal);
}

static void pass_signal_on(int number) {
  fatal_signal = number;
  if (running_child) kill(running_child, number);
}

static void set_fatal_handlers(void (*handler)(int)) {
  static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    if (signal(numbers[i], handler) == SIG_IGN) signal(numbers[i], SIG_IGN);
}

const char *temporary_folder(void) {
  if (folder) return folder;
  const char *parent = getenv("TMPDIR");
  if (!parent || access(parent, W_OK) != 0) parent = P_tmpdir;
  set_fatal_handlers(pass_signal_on);
  char *name = text_of("%s/profrewrite-XXXXXX", parent);
  if (!mkdtemp(name) || !(folder = realpath(name, NULL)))
    fail("cannot make a folder in %s: %s; set TMPDIR", parent, strerror(errno));
  free(name);
  atexit(remove_folder);
  return folder;
}

void keep_standard_input(void) {
  FILE *copy = fopen(text_of("%s/input", temporary_folder()), "w+e");
  for (int byte; copy && (byte = getchar()) != EOF;) putc(byte, copy);
  if (!copy || fflush(copy) != 0 || ferror(stdin) || dup2(fileno(copy), STDIN_FILENO) < 0)
    fail("cannot keep a copy of standard input: %s", strerror(errno));
  fclose(copy);
  keeps_input = true;
}

static void rewind_input(void) {
  if (keeps_input) lseek(STDIN_FILENO, 0, SEEK_SET);
}

static char *text_of_descriptor(int descriptor) {
  off_t size = lseek(descriptor, 0, SEEK_END);
  char *text = size < 0 ? NULL : calloc((size_t)size + 1, 1);
  if (!text || pread(descriptor, text, (size_t)size, 0) != size)
    fail("cannot read the compiler's messages: %s", strerror(errno));
  return text;
}

struct outcome run_function(int (*work)(const void *argument), const void *argument) {
  die_if_signalled();
  fflush(NULL);
  rewind_input();
  int errors = memfd_create("errors", MFD_CLOEXEC), status = 0;
  pid_t child = errors < 0 ? -1 : fork();
  if (child < 0) fail("cannot start a process: %s", strerror(errno));
  if (child == 0) {
    folder = NULL;
    set_fatal_handlers(SIG_DFL);
    dup2(errors, STDERR_FILENO);
    _exit(work(argument));
  }
  running_child = child;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR) fail("cannot wait for a process: %s", strerror(errno));
  running_child = 0;
  die_if_signalled();
  struct outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            text_of_descriptor(errors)};
  close(errors);
  return outcome;
}

void run_instead(const struct words *command) {
  die_if_signalled();
  remove_folder();
  rewind_input();
  execvp(command->items[0], command->items);
  fprintf(stderr, "profrewrite: error: cannot run %s: %s\n", command->items[0], strerror(errno));
  _exit(127);
}

struct job {
  const struct words *command, *settings;
};

static int start_command(const void *argument) {
  const struct job *job = argument;
  dup2(fileno(last_output), STDOUT_FILENO);
  for (size_t i = 0; job->settings && i < job->settings->count; i++)
    putenv(job->settings->items[i]);
  run_instead(job->command);
}

struct outcome run_command(const struct words *command, const struct words *settings) {
  if (last_output) fclose(last_output);
  last_output = fdopen(memfd_create("output", MFD_CLOEXEC), "r+");
  if (!last_output) fail("cannot keep the compiler's output: %s", strerror(errno));
  return run_function(start_command, &(struct job){command, settings});
}

void print_last_output(void) {
  if (fseek(last_output, 0, SEEK_SET) != 0)
    fail("cannot read the compiler's output: %s", strerror(errno));
  for (int byte; (byte = getc(last_output)) != EOF;) putchar(byte);
  if (fflush(stdout) != 0) fail("cannot write the compiler's output: %s", strerror(errno));
}

static int start_query(const void *command) {
  setenv("LC_ALL", "C", 1);
  unsetenv("CPATH"); /* gcc would list its folders among the system's; Clang reads it too */
  dup2(STDERR_FILENO, STDOUT_FILENO);
  int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (nothing >= 0) dup2(nothing, STDIN_FILENO);
  run_instead(command);
}

struct outcome run_query(const struct words *command) { return run_function(start_query, command); }
