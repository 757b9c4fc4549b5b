#include "process/run.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "base/system.h"
#include "process/option_values.h"

struct profile_run this_run;
static char folder[PATH_MAX];

static void find_rank(void) {
  static const char *const variables[] = {"RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK",
                                          "SLURM_PROCID"};
  /* RANK is too common a name to trust alone. */
  for (size_t i = secure_getenv("WORLD_SIZE") ? 0 : 1;
       !this_run.has_rank && i < LENGTH_OF(variables); i++) {
    const char *value = secure_getenv(variables[i]);
    this_run.has_rank = value && word_to_number(word_trimmed(value), &this_run.rank);
  }
}

void run_start(void) {
  static struct utsname system;
  if (uname(&system) == 0) this_run.host = system.nodename;
  if (syscall(SYS_getcwd, folder, sizeof folder) < 0 || folder[0] != '/') folder[0] = '\0';
  this_run.pid = (uint64_t)system_process_id();
  this_run.start_time = (uint64_t)time(NULL);
  find_rank();
}

void run_begin_child(void) {
  this_run.pid = (uint64_t)system_process_id();
  this_run.is_forked = true;
}

const char *run_folder(void) { return folder; }

const char *run_command(struct scratch *scratch) {
  enum { LONGEST_COMMAND = 16 * 1024 };
  char *command = scratch_allocate(scratch, LONGEST_COMMAND, 1);
  if (!command || !system_read_file("/proc/self/cmdline", command, LONGEST_COMMAND)) return NULL;
  size_t end = LONGEST_COMMAND - 1;
  while (end && !command[end - 1]) end--;
  while (end--)
    if (!command[end]) command[end] = ' ';
  return command;
}
