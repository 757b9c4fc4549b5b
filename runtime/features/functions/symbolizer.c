#include "features/functions/symbolizer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/raw_signals.h"
#include "base/standard_error.h"
#include "base/wait.h"
#include "support/loader.h"

#define PROGRAM "prof-symbolize"

enum { STACK_SIZE = 32 * 1024, MOST_SECONDS = 120 };

_Atomic uint64_t symbolizer_cpu_ns;
static char program[PATH_MAX] LARGE_DATA;

static bool try_folder(const char *folder, size_t size, const char *rest) {
  if (*folder != '/' || size + strlen(rest) >= sizeof program) return false;
  memcpy(mempcpy(program, folder, size), rest, strlen(rest) + 1);
  return access(program, X_OK) == 0;
}

static bool try_beside(const struct link_map *library, const char *rest) {
  char path[PATH_MAX];
  return library && realpath(library->l_name, path) &&
         try_folder(path, (size_t)(strrchr(path, '/') - path), rest);
}

/* In the installation of the runtime or of the preloaded library. The PATH serves a program that
 * has linked the runtime in. */
void symbolizer_find(void) {
  if (try_beside(loader_own_library, "/../bin/" PROGRAM) ||
      try_beside(loader_library_in_use(loader_preload), "/../../../bin/" PROGRAM))
    return;
  for (const char *path = secure_getenv("PATH"); path && *path; path += strspn(path, ":")) {
    if (try_folder(path, strcspn(path, ":"), "/" PROGRAM)) return;
    path += strcspn(path, ":");
  }
  program[0] = '\0';
}

struct child {
  int request, reply;
  _Alignas(16) char stacks[2][STACK_SIZE];
  struct text text;
};

/* Both children share our memory, so they make only system calls. Ctrl-C stays blocked in them. */
static int execute(void *argument) {
  const struct child *child = argument;
  long request = syscall(SYS_fcntl, child->request, F_DUPFD, 3),
       reply = syscall(SYS_fcntl, child->reply, F_DUPFD, 3);
  syscall(SYS_dup3, request, STDIN_FILENO, 0);
  syscall(SYS_dup3, reply, STDOUT_FILENO, 0);
  syscall(SYS_close, STDERR_FILENO);
  syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  return (int)syscall(SYS_execve, program, (char *[]){PROGRAM, NULL}, (char *[]){NULL});
}

/* A process that calls exec always signals its parent when it ends, so this one stands between. */
static int supervise(void *argument) {
  struct child *child = argument;
  syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  int pid =
      __clone(execute, child->stacks[1] + STACK_SIZE, CLONE_VM | CLONE_VFORK | SIGCHLD, child);
  return pid > 0 && syscall(SYS_wait4, pid, NULL, 0, NULL) < 0;
}

/* Killing the supervisor kills the program too. */
static uint64_t run_child(struct child *child) {
  struct rusage usage = {0};
  uint64_t mask = signal_change_mask(SIG_SETMASK, UINT64_MAX);
  int pid = __clone(supervise, child->stacks[0] + STACK_SIZE, CLONE_VM, child);
  signal_change_mask(SIG_SETMASK, mask);
  for (struct wait wait = wait_at_most((uint64_t)MOST_SECONDS * NS_PER_SECOND);
       pid > 0 && syscall(SYS_wait4, pid, NULL, __WCLONE | WNOHANG, &usage) == 0;)
    if (!wait_nap(&wait)) syscall(SYS_kill, pid, SIGKILL);
  return system_usage_ns(&usage);
}

static void deliver(void *destination, const char *bytes, size_t size) {
  system_write(((const struct child *)destination)->request, bytes, size);
}

static void exchange(struct symbolizer_run *run, struct child *child, struct scratch *scratch) {
  child->text.deliver = deliver;
  child->text.destination = child;
  run->write_request(&child->text, run->context);
  text_flush(&child->text);
  syscall(SYS_lseek, child->request, 0L, SEEK_SET);
  symbolizer_cpu_ns += run_child(child);
  long size = syscall(SYS_lseek, child->reply, 0L, SEEK_END);
  char *reply = size > 0 ? scratch_allocate(scratch, (size_t)size + 1, 1) : NULL;
  if (reply && syscall(SYS_pread64, child->reply, reply, size, 0L) == size)
    run->reply_end = (run->reply = reply) + size;
}

void symbolizer_run(struct symbolizer_run *run, struct scratch *scratch) {
  static atomic_bool warned;
  struct child *child = *program ? scratch_allocate(scratch, 1, sizeof *child) : NULL;
  const char *cause =
      *program ? "memory ran out"
               : PROGRAM
          " was not found; build profrewrite with libdw, and put its bin folder on the PATH";
  if (child) {
    child->request = (int)syscall(SYS_memfd_create, PROGRAM, MFD_CLOEXEC);
    child->reply = (int)syscall(SYS_memfd_create, PROGRAM, MFD_CLOEXEC);
    cause = child->request < 0 || child->reply < 0 ? system_error_text(errno)
                                                   : PROGRAM " failed, or took too long";
    if (child->request >= 0 && child->reply >= 0) exchange(run, child, scratch);
    syscall(SYS_close, child->request);
    syscall(SYS_close, child->reply);
  }
  if (!run->reply && first_time(&warned))
    warn("sampled functions have offsets for names: %s", cause);
}
