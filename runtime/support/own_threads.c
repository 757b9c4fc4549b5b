/* A job's thread has no standard error, so a supervisor thread that shares the program's
 * descriptors prints its warnings. Our threads would also keep the process alive, so the supervisor
 * calls exit when the program's last thread has ended, as libc would have. */
#include "support/own_threads.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/assert.h"
#include "base/sanitizers.h"
#include "base/standard_error.h"
#include "base/wait.h"
#include "base/words.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/threads.h"

enum { MOST_JOBS = 8 };
enum { LOOK_PERIOD_NS = 100 * NS_PER_MS, CLOSE_RANGE_CALL = 436, CLOSE_RANGE_UNSHARING = 2 };

/* A thread has its creator's name, so this one marks those that a library made for us. */
#define ADOPTED_NAME "prof-library"

static _Atomic uint64_t own_threads;
static _Atomic pid_t adopter; /* the program's thread that has that name while the library starts */
static pthread_t identities[MOST_JOBS + 1];
static sigset_t signals_of_program;

static atomic_bool is_deferring, has_failed;
static const struct own_thread_job *deferred[MOST_JOBS];
static size_t deferred_count;
static const uintptr_t *handlers_return_slot;
static uintptr_t handlers_return_address;

enum { MAILBOX_EMPTY, MAILBOX_FILLING, MAILBOX_FULL };
static struct {
  _Atomic uint32_t state;
  const char *bytes;
  size_t size;
} mailbox;

static void hand_to_supervisor(void *unused, const char *bytes, size_t size) {
  (void)unused;
  struct wait wait = wait_at_most(NO_DEADLINE);
  while (
      !atomic_compare_exchange_strong(&mailbox.state, &(uint32_t){MAILBOX_EMPTY}, MAILBOX_FILLING))
    wait_nap(&wait);
  mailbox.bytes = bytes;
  mailbox.size = size;
  mailbox.state = MAILBOX_FULL;
  wait_wake(&mailbox.state);
  while (mailbox.state == MAILBOX_FULL) wait_nap(&wait);
}

enum liveness { PROGRAM_LIVES, PROGRAM_IS_GONE, LIVENESS_UNKNOWN };

static void count_if_adopted(pid_t thread_id, void *count) {
  char name[THREAD_NAME_SIZE];
  if (thread_id != adopter && system_thread_name(thread_id, name) && !strcmp(name, ADOPTED_NAME))
    ++*(uint64_t *)count;
}

static uint64_t adopted_threads(void) {
  if (!adopter) return 0;
  uint64_t count = 0;
  int folder = (int)syscall(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_CLOEXEC);
  if (folder < 0) return 0;
  system_visit_threads(folder, count_if_adopted, &count);
  syscall(SYS_close, folder);
  return count;
}

/* The main thread stays as a zombie until the process ends, so the count of threads includes it. */
static enum liveness look_at_program(void) {
  enum { FIELDS_FROM_STATE_TO_THREADS = 17 };
  char status[512];
  uint64_t adopted = adopted_threads();
  const char *field =
      system_read_file("/proc/self/stat", status, sizeof status) ? strrchr(status, ')') : NULL;
  if (!field) return LIVENESS_UNKNOWN;
  if (field[2] != 'Z') return PROGRAM_LIVES;
  for (int i = 0; field && i <= FIELDS_FROM_STATE_TO_THREADS; i++) field = strchr(field + 1, ' ');
  uint64_t threads;
  if (!field || !word_to_number((struct word){field + 1, strcspn(field + 1, " ")}, &threads))
    return LIVENESS_UNKNOWN;
  /* A library's thread that has begun or ended meanwhile must not hide one of the program's. */
  adopted = min_u64(adopted, adopted_threads());
  return threads > own_threads + adopted + 1 ? PROGRAM_LIVES : PROGRAM_IS_GONE;
}

/* Reading /proc borrows one of the program's descriptors, so it is put off until the main thread
 * has ended. That shows without a file: the kernel then forgets the thread's robust futex list. */
static bool first_thread_has_ended(void) {
  void *list = NULL;
  size_t size;
  return syscall(SYS_get_robust_list, system_process_id(), &list, &size) != 0 || !list;
}

static void *exit_for_program(void *unused) {
  (void)unused;
  system_restore_signals(&signals_of_program);
  exit(0);
}

static void *run_supervisor(void *unused) {
  threads_ignore_caller();
  sanitizers_pause();
  prctl(PR_SET_NAME, "prof-supervisor");
  for (bool is_exiting = false;;) {
    uint32_t state = mailbox.state;
    if (state == MAILBOX_FULL) {
      standard_error_deliver(NULL, mailbox.bytes, mailbox.size);
      mailbox.state = MAILBOX_EMPTY;
    } else {
      wait_on(&(struct wait){.most_ns = LOOK_PERIOD_NS}, &mailbox.state, state);
    }
    if (is_exiting || !first_thread_has_ended() || look_at_program() != PROGRAM_IS_GONE) continue;
    /* A new thread calls exit, since this one records no ranges of the exit handlers, and must go
     * on printing the jobs' warnings. */
    is_exiting = true;
    if (pthread_create(&(pthread_t){0}, NULL, exit_for_program, NULL) != 0) exit_for_program(NULL);
  }
  return unused;
}

/* Closes the thread's copies from `first` up. */
static bool unshare_descriptors(unsigned first) {
  return syscall(CLOSE_RANGE_CALL, first, ~0u, CLOSE_RANGE_UNSHARING) == 0;
}

bool own_thread_has_own_descriptors(void) { return unshare_descriptors(~0u); }

static void *run_job(void *argument) {
  const struct own_thread_job *job = argument;
  threads_ignore_caller();
  sanitizers_pause();
  prctl(PR_SET_NAME, job->thread_name);
  if (unshare_descriptors(0)) standard_error_relay_warnings(hand_to_supervisor);
  job->run();
  return NULL;
}

/* Returns 0 or an errno value. */
static int start_thread(void *(*run)(void *), const void *argument) {
  ASSERT(own_threads < LENGTH_OF(identities));
  pthread_t *thread = &identities[own_threads];
  system_block_signals_of_program(&signals_of_program);
  int error = pthread_create(thread, NULL, run, (void *)argument);
  system_restore_signals(&signals_of_program);
  if (error) return error;
  own_threads++;
  return pthread_detach(*thread);
}

NOT_SANITIZED bool own_threads_include_caller(void) {
  for (uint64_t i = 0; i < own_threads; i++)
    if (identities[i] == pthread_self()) return true;
  return false;
}

static bool start_job(const struct own_thread_job *job) {
  if (look_at_program() == LIVENESS_UNKNOWN) {
    warn("%s has no effect, since /proc cannot be read; mount it", job->option);
    return false;
  }
  int error = own_threads ? 0 : start_thread(run_supervisor, NULL);
  if (!error) error = start_thread(run_job, job);
  if (error)
    warn("%s has no effect, since its thread did not start: %s; raise the process's limits",
         job->option, system_error_text(error));
  return !error;
}

bool own_thread_start(const struct own_thread_job *job) {
  if (!is_deferring) return start_job(job);
  ASSERT(deferred_count < LENGTH_OF(deferred));
  deferred[deferred_count++] = job;
  return true;
}

void own_threads_adopt(void (*start_library)(void)) {
  char name[THREAD_NAME_SIZE] = "";
  sigset_t signals;
  system_block_signals_of_program(&signals);
  adopter = system_thread_id();
  prctl(PR_GET_NAME, name);
  prctl(PR_SET_NAME, ADOPTED_NAME);
  start_library();
  prctl(PR_SET_NAME, name);
  system_restore_signals(&signals);
  if (!own_threads && adopted_threads()) start_thread(run_supervisor, NULL);
}

void own_threads_after_fork(uintptr_t stack_position) {
  own_threads = 0;
  adopter = 0;
  mailbox.state = MAILBOX_EMPTY;
  deferred_count = 0;
  has_failed = false;
  is_deferring = true;
  handlers_return_slot = (const uintptr_t *)stack_position - 1;
  handlers_return_address = *handlers_return_slot;
}

void own_threads_start_deferred(void) {
  if (!atomic_exchange(&is_deferring, false) || !deferred_count) return;
  sigset_t signals;
  system_block_signals_of_program(&signals);
  struct recorder *own = this_thread;
  this_thread = &no_recorder; /* the allocator may be instrumented */
  for (size_t i = 0; i < deferred_count; i++) {
    if (__tsan_init)
      warn("%s has no effect in a forked child, where ThreadSanitizer allows no new thread",
           deferred[i]->option);
    if (__tsan_init || !start_job(deferred[i])) has_failed = true;
  }
  this_thread = own;
  signals_of_program = signals;
  system_restore_signals(&signals);
}

bool own_threads_are_running(void) { return !is_deferring && !has_failed; }

/* The program's own fork handlers may hold ranges. libc calls them all from one place, so while any
 * runs, the stack has the return address that ours had. */
NOT_SANITIZED static bool is_in_fork_handler(void) {
  return system_thread_id() == system_process_id() &&
         STACK_POSITION() < (uintptr_t)handlers_return_slot &&
         *handlers_return_slot == handlers_return_address;
}

static bool before_clock(struct recorder *thread, bool may_wait) {
  (void)thread, (void)may_wait;
  if (!LOAD_RELAXED(is_deferring)) return false;
  if (deferred_count && (is_in_fork_handler() || !control_is_own_process())) return true;
  own_threads_start_deferred();
  return false;
}

struct observer own_threads_observer = {.before_clock = before_clock};
