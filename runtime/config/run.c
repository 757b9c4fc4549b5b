#include "config/run.h"

#include <limits.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "base/standard_error.h"
#include "base/system.h"
#include "config/launchers.h"
#include "config/ranks.h"

struct profile_run this_run;
uint64_t run_image_id;
static char folder[PATH_MAX];
static bool is_chosen;

static void choose_ranks(struct word list) {
  struct job job = launchers_read_job();
  struct rank_choice choice = ranks_choose(list, job.rank);
  this_run.has_rank = job.has_rank;
  this_run.rank = job.rank;
  this_run.world_size = job.world_size;
  this_run.has_peers = job.has_rank && choice.highest > 0 && job.world_size != 1;
  is_chosen = choice.has_this_rank;
  if (!is_chosen && !job.has_rank)
    warn("nothing is recorded, since PROF_RANKS leaves out rank 0, and no launcher gave this "
         "process another; use one such as mpirun");
  else if (job.rank == 0 && job.world_size && choice.lowest >= job.world_size)
    warn("nothing is recorded, since PROF_RANKS names none of this job's ranks, 0 to %lu",
         job.world_size - 1);
}

void run_start(struct word ranks) {
  static struct utsname system;
  if (uname(&system) == 0) this_run.host = system.nodename;
  if (syscall(SYS_getcwd, folder, sizeof folder) < 0 || folder[0] != '/') folder[0] = '\0';
  this_run.pid = (uint64_t)system_process_id();
  this_run.start_time = (uint64_t)time(NULL);
  this_run.id = run_image_id = system_time_ns(CLOCK_MONOTONIC);
  choose_ranks(ranks);
}

void run_after_fork(void) {
  this_run.pid = (uint64_t)system_process_id();
  this_run.is_forked = true;
}

bool run_is_chosen(void) { return is_chosen; }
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
