#include "config/launchers.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/system.h"
#include "base/text.h"
#include "base/words.h"

/* Where the ancestors do not decide, an earlier launcher is taken to run inside a later one. */
enum launcher {
  TORCH,
  OPEN_MPI,
  MVAPICH_3,
  MVAPICH_2,
  PMI_PORT,
  PMI,
  PMIX,
  SLURM,
  PALS,
  LAUNCHERS
};

#define OPEN_MPI_PARENTS "orted,prted,mpirun,mpiexec,orterun,prterun,mpirun.openmpi,mpiexec.openmpi"
#define HYDRA_PARENTS "hydra_pmi_proxy,pmi_proxy"

static const struct {
  const char *rank, *world_size;
  const char *parents; /* the names of the processes that start its ranks */
} launchers[LAUNCHERS] = {
    [TORCH] = {"RANK", "WORLD_SIZE", ""},
    [OPEN_MPI] = {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", OPEN_MPI_PARENTS},
    [MVAPICH_3] = {"MVP_COMM_WORLD_RANK", "MVP_COMM_WORLD_SIZE", "mpispawn"},
    [MVAPICH_2] = {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", "mpispawn"},
    [PMI_PORT] = {"PMI_ID", NULL, HYDRA_PARENTS},
    [PMI] = {"PMI_RANK", "PMI_SIZE", HYDRA_PARENTS},
    [PMIX] = {"PMIX_RANK", NULL, "prted,prterun"},
    [SLURM] = {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", ""},
    [PALS] = {"PALS_RANKID", "PMI_SIZE", "palsd"}};

/* A set of launchers has a bit for each. */
#define ONLY(launcher) (1u << (launcher))
#define FOR_EACH_IN(set, each)                                                                     \
  for (enum launcher each = 0; (each) < LAUNCHERS; (each)++)                                       \
    if (ONLY(each) & (set))

static bool read_number(const char *variable, uint64_t *number) {
  const char *value = variable ? secure_getenv(variable) : NULL;
  return value && word_to_number(word_trimmed(value), number);
}

static unsigned launchers_in_environment(void) {
  unsigned found = 0;
  uint64_t number;
  FOR_EACH_IN (~0u, each)
    if (read_number(launchers[each].rank, &number)) found |= ONLY(each);
  /* RANK is too common a name to trust alone. */
  if (!secure_getenv("WORLD_SIZE")) found &= ~ONLY(TORCH);
  /* Slurm's own variables give the same rank, and the size too. */
  const char *namespace = secure_getenv("PMIX_NAMESPACE");
  if (found & ONLY(SLURM) && (!namespace || strncmp(namespace, "slurm.", strlen("slurm.")) == 0))
    found &= ~ONLY(PMIX);
  return found;
}

enum { MOST_ANCESTORS = 64, LARGEST_ENVIRONMENT = 2 << 20 };

struct process {
  long parent;
  struct word name;
  char status[128];
  char *environment; /* as it was at the process's start; NULL if it is not wanted */
  size_t environment_size;
};

static size_t read_process_file(long id, const char *name, char *buffer, size_t room) {
  char path[64];
  stpcpy(stpcpy(stpcpy(path, "/proc/"), spell_decimal((uint64_t)id, 0, "/").text), name);
  long descriptor = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  long size = descriptor < 0 ? 0 : syscall(SYS_read, descriptor, buffer, room - 1);
  if (descriptor >= 0) syscall(SYS_close, descriptor);
  if (size < 0) size = 0;
  buffer[size] = '\0';
  return (size_t)size;
}

/* What another user's process does not show is left empty. The status is "ID (NAME) S PARENT". */
static void read_process(long id, struct process *process) {
  read_process_file(id, "stat", process->status, sizeof process->status);
  const char *opening = strchr(process->status, '('), *closing = strrchr(process->status, ')');
  bool is_read = opening && closing && strlen(closing) > strlen(") S ");
  process->name = (struct word){is_read ? opening + 1 : "", is_read ? closing - opening - 1 : 0};
  process->parent = is_read ? strtol(closing + strlen(") S "), NULL, 10) : 0;
  if (!process->environment) return;
  process->environment_size =
      read_process_file(id, "environ", process->environment, LARGEST_ENVIRONMENT);
}

static bool is_slurm_task(long process) {
  uint64_t task;
  return read_number("SLURM_TASK_PID", &task) && task == (uint64_t)process;
}

/* A script that was submitted from a step has that step's variables. Its parent's title tells. */
static bool is_batch_script(long task) {
  struct process script = {0};
  char title[64];
  read_process(task, &script);
  read_process_file(script.parent, "cmdline", title, sizeof title);
  return strstr(title, ".batch]");
}

/* The task of srun --pty leads a session, and a shell gives each command a group of its own. */
static bool is_command_of_shell(long task) {
  return secure_getenv("SLURM_PTY_PORT") && getsid((pid_t)task) == task && getpgrp() != task;
}

/* Slurm calls a batch script and an interactive shell task 0, but what they run is no rank. */
static bool is_slurm_script_or_shell(void) {
  static const uint64_t first_special_step = 0xfffffff0; /* such as salloc's shell */
  uint64_t step, task;
  if (!read_number("SLURM_STEP_ID", &step) && !read_number("SLURM_STEPID", &step))
    return secure_getenv("SLURM_JOB_ID");
  if (step >= first_special_step) return true;
  return read_number("SLURM_TASK_PID", &task) &&
         (is_batch_script((long)task) || is_command_of_shell((long)task));
}

static struct job job_of(enum launcher launcher) {
  struct job job = {0};
  job.has_rank = read_number(launchers[launcher].rank, &job.rank);
  if (launcher == SLURM && !job.rank && is_slurm_script_or_shell()) return (struct job){0};
  if (!read_number(launchers[launcher].world_size, &job.world_size) && launcher == SLURM)
    read_number("SLURM_NTASKS", &job.world_size);
  if (job.world_size <= job.rank) job.world_size = 0;
  return job;
}

static bool has_many_ranks(struct job job) { return job.has_rank && job.world_size != 1; }

/* A job of one process is most often the shell that another was started from. */
static struct job likeliest_job(unsigned candidates) {
  struct job first = {0};
  FOR_EACH_IN (candidates, each) {
    struct job job = job_of(each);
    if (has_many_ranks(job)) return job;
    if (!first.has_rank) first = job;
  }
  return first;
}

static bool has_our_value(const struct process *process, const char *variable) {
  const char *ours = variable ? secure_getenv(variable) : NULL;
  if (!ours) return true;
  size_t size = strlen(variable);
  for (const char *entry = process->environment, *end = entry + process->environment_size;
       entry < end; entry += strlen(entry) + 1)
    if (strncmp(entry, variable, size) == 0 && entry[size] == '=')
      return strcmp(entry + size + 1, ours) == 0;
  return false;
}

/* The launchers whose variables that process did not inherit, and so has set. */
static unsigned set_by(const struct process *process, unsigned candidates) {
  unsigned found = 0;
  FOR_EACH_IN (process->environment_size ? candidates : 0, each)
    if (!has_our_value(process, launchers[each].rank) ||
        !has_our_value(process, launchers[each].world_size))
      found |= ONLY(each);
  return found;
}

static bool is_among(struct word process_name, const char *list) {
  for (struct word names = word_trimmed(list), name; word_next_item(&names, &name);)
    if (name.size == process_name.size && !memcmp(name.start, process_name.start, name.size))
      return true;
  return false;
}

static unsigned known_as(struct word process_name, unsigned candidates) {
  unsigned found = 0;
  FOR_EACH_IN (candidates, each)
    if (is_among(process_name, launchers[each].parents)) found |= ONLY(each);
  return found;
}

/* A script between the launcher and the program may set RANK, to make one job of several. Only
 * Open MPI lets that be told from a stale RANK, since it hands on no variable unless asked to. */
static bool joins_jobs(unsigned changed, unsigned named) {
  return named & ONLY(OPEN_MPI) && changed & ONLY(TORCH) &&
         job_of(TORCH).world_size > job_of(OPEN_MPI).world_size;
}

/* New variables alone would not tell: a launcher's daemon on another host gets its ranks' whole
 * environment by message, stale variables and all. */
static unsigned nearest_launchers(unsigned candidates, struct scratch *scratch) {
  struct process parent = {.parent = getppid(),
                           .environment = scratch_allocate(scratch, LARGEST_ENVIRONMENT, 1)};
  long child = system_process_id();
  for (int level = 0; parent.environment && child && level < MOST_ANCESTORS; level++) {
    long id = parent.parent;
    read_process(id, &parent);
    unsigned named = known_as(parent.name, candidates), changed = set_by(&parent, candidates);
    if (joins_jobs(changed, named)) return ONLY(TORCH);
    if (named) return named & changed ? named & changed : named;
    if (candidates & ONLY(SLURM) && is_slurm_task(child)) return ONLY(SLURM);
    if (changed) return changed;
    child = id;
  }
  return candidates;
}

/* Preloading reaches a launcher's own programs, and srun may have started them as its tasks. */
static bool is_part_of_launcher(void) {
  struct word name = word_trimmed(program_invocation_short_name);
  return known_as(name, ~0u) || is_among(name, "srun,mpiexec.hydra,hydra_bstrap_proxy,mpirun_rsh");
}

struct job launchers_read_job(void) {
  unsigned candidates = is_part_of_launcher() ? 0 : launchers_in_environment();
  if (!(candidates & (candidates - 1))) return likeliest_job(candidates);
  struct scratch scratch = {0};
  struct job job = likeliest_job(nearest_launchers(candidates, &scratch));
  scratch_free(&scratch);
  /* People set RANK themselves, to make one job of processes that are launched one by one. */
  return !has_many_ranks(job) && candidates & ONLY(TORCH) ? job_of(TORCH) : job;
}
