/* A process that ends by _exit, exec or SIGKILL cannot report, so another must say that it is
 * missing. Each process signs in when it first records, and out at its last report. Under prof run
 * it does so with an empty file. Otherwise forked children do so in a count that they share with
 * their first ancestor. */
#include "process/missing_reports.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.h"
#include "config/run.h"
#include "process/cycle.h"
#include "record/control.h"
#include "record/observer.h"

static const char *run_parts;
static _Atomic uint64_t *_Atomic children_signed_in;
static atomic_bool is_signed_in;

static NEVER_INLINE void sign(bool is_in) {
  if (!run_parts) {
    if (this_run.is_forked && children_signed_in) *children_signed_in += is_in ? 1 : -1;
    return;
  }
  char path[PATH_MAX], *end = stpcpy(stpcpy(path, run_parts), "/");
  end = stpcpy(end, spell_decimal(this_run.pid, 0, ".").text);
  stpcpy(end, spell_decimal(run_image_id, 0, SIGNED_IN_ENDING).text);
  /* This takes no descriptor. An older glibc's mknod calls a function that newer archives lack. */
  if (is_in)
    syscall(SYS_mknodat, AT_FDCWD, path, S_IFREG | 0666, 0);
  else
    unlink(path);
}

static void poll(void) {
  if (!LOAD_RELAXED(is_signed_in) && control_is_recording() && control_is_own_process() &&
      !cycle.is_last && first_time(&is_signed_in))
    sign(true);
}

void missing_reports_sign_out(void) {
  if (atomic_exchange(&is_signed_in, false)) sign(false);
}

uint64_t missing_reports_count(void) {
  return !this_run.is_forked && children_signed_in ? *children_signed_in : 0;
}

static void start(void) {
  const char *folder = secure_getenv(RUN_PARTS_VARIABLE);
  size_t size = folder ? strlen(folder) + 1 : 0;
  char *copy =
      size && size < PATH_MAX - 2 * sizeof(struct spelling) ? memory_permanent(size) : NULL;
  if (copy) run_parts = memcpy(copy, folder, size);
}

static void before_fork(void) {
  if (run_parts || children_signed_in) return;
  long page = syscall(SYS_mmap, NULL, sizeof(uint64_t), (long)(PROT_READ | PROT_WRITE),
                      (long)(MAP_SHARED | MAP_ANONYMOUS), -1L, 0L);
  _Atomic uint64_t *none = NULL;
  if (page != -1) atomic_compare_exchange_strong(&children_signed_in, &none, (void *)page);
}

static void after_fork(void) { is_signed_in = false; }

struct observer missing_reports_observer = {
    .start = start, .poll = poll, .before_fork = before_fork, .after_fork = after_fork};
