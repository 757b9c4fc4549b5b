#include "base/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/raw_signals.h"
#include "base/text.h"
#include "base/words.h"

enum {
  MAP_ACCESS = PROT_READ | PROT_WRITE,
  MAP_KIND = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
  KERNEL_SIGSET_SIZE = 8,
};

/* A sanitizer must see mappings come and go, or it takes reuse of an address for a race. */
#ifdef PROF_SANITIZED
static void *map_pages(size_t size) { return mmap(NULL, size, MAP_ACCESS, MAP_KIND, -1, 0); }
void system_unmap(void *pages, size_t size) { munmap(pages, size); }
#else
static void *map_pages(size_t size) {
  return (void *)syscall(SYS_mmap, NULL, size, (long)MAP_ACCESS, (long)MAP_KIND, -1L, 0L);
}
void system_unmap(void *pages, size_t size) { syscall(SYS_munmap, pages, size); }
#endif

void *system_map(size_t size) {
  void *pages = map_pages(size);
  return pages == MAP_FAILED ? NULL : pages;
}

void system_zero_pages(void *pages, size_t size) {
  if (syscall(SYS_madvise, pages, size, MADV_DONTNEED) != 0) memset(pages, 0, size);
}

pid_t system_process_id(void) { return (pid_t)syscall(SYS_getpid); }
pid_t system_thread_id(void) { return (pid_t)syscall(SYS_gettid); }

bool system_thread_exists(pid_t thread_id) {
  return syscall(SYS_tgkill, system_process_id(), thread_id, 0) == 0 || errno != ESRCH;
}

bool system_read_file(const char *path, char *buffer, size_t size) {
  long descriptor = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  long length = syscall(SYS_read, descriptor, buffer, size - 1);
  syscall(SYS_close, descriptor);
  if (length < 0) return false;
  buffer[length] = '\0';
  return true;
}

long system_write(int descriptor, const char *bytes, size_t size) {
  uint64_t both = SIGNAL_BIT(SIGPIPE) | SIGNAL_BIT(SIGXFSZ);
  uint64_t were_blocked = signal_change_mask(SIG_BLOCK, both), were_pending = signal_pending();
  long written = syscall(SYS_write, descriptor, bytes, size);
  int error = errno;
  uint64_t raised = SIGNAL_BIT(error == EPIPE ? SIGPIPE : SIGXFSZ) & ~were_pending;
  if (written < 0 && (error == EPIPE || error == EFBIG) && raised)
    syscall(SYS_rt_sigtimedwait, &raised, NULL, &(struct timespec){0}, KERNEL_SIGSET_SIZE);
  signal_change_mask(SIG_UNBLOCK, both & ~were_blocked);
  errno = error;
  return written;
}

#if __GLIBC_PREREQ(2, 32)
#define describe_error strerrordesc_np
#else
/* The archive may be linked with a newer glibc, which has the function and not the table. */
const char *strerrordesc_np(int error) __attribute__((weak));
#pragma weak _sys_errlist
#pragma weak _sys_nerr
static const char *describe_error(int error) {
  if (strerrordesc_np) return strerrordesc_np(error);
  if (!&_sys_nerr) return strerror(error); /* a static link with a newer one brings in neither */
  return error >= 0 && error < _sys_nerr ? _sys_errlist[error] : NULL;
}
#endif

const char *system_error_text(int error) {
  const char *text = describe_error(error);
  return text ? text : "Unknown error";
}

uint64_t system_time_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* As pthread_getcpuclockid makes it, but from the kernel's id of the thread. */
clockid_t system_thread_clock(pid_t thread_id) {
  enum { SCHEDULED_TIME_OF_THREAD = 6, ID_SHIFT = 3 };
  return (clockid_t)(~(unsigned)thread_id << ID_SHIFT | SCHEDULED_TIME_OF_THREAD);
}

uint64_t system_thread_cpu_ns(pid_t thread_id) {
  int saved_errno = errno;
  struct timespec now = {0};
  syscall(SYS_clock_gettime, system_thread_clock(thread_id), &now);
  errno = saved_errno;
  return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint64_t system_usage_ns(const struct rusage *usage) {
  return (uint64_t)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * NS_PER_SECOND +
         (uint64_t)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * 1000;
}

bool system_times_blocked(uint64_t *count) {
  struct rusage usage = {0};
  bool is_known = syscall(SYS_getrusage, RUSAGE_SELF, &usage) == 0;
  *count = (uint64_t)usage.ru_nvcsw;
  return is_known;
}

uint64_t system_stalled_ns(uint64_t duration_ns) {
  char line[80];
  struct word first, second, rest;
  uint64_t ran_ns, stalled_ns;
  if (!system_read_file("/proc/self/schedstat", line, sizeof line) ||
      !word_split(word_trimmed(line), ' ', &first, &rest) ||
      !word_split(rest, ' ', &second, &rest) || !word_to_number(first, &ran_ns) ||
      !word_to_number(second, &stalled_ns))
    return 0;
  /* The kernel counts from the fork, which may be long before the runtime started. */
  if (ran_ns + stalled_ns <= duration_ns) return stalled_ns;
  return divide_rounding((uint128)stalled_ns * duration_ns, ran_ns + stalled_ns);
}

/* The kernel reads the new mask before it finds that the first argument is invalid. */
bool system_can_read(uintptr_t address) {
  return address && syscall(SYS_rt_sigprocmask, -1, address, NULL, KERNEL_SIGSET_SIZE) != 0 &&
         errno == EINVAL;
}

/* The kernel adds 0 to the word, atomically. */
bool system_can_write(uintptr_t address) {
  return syscall(SYS_futex, &(uint32_t){0}, FUTEX_WAKE_OP_PRIVATE, 0, 0L, address,
                 FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)) >= 0;
}

static bool read_thread_file(pid_t thread_id, const char *name, char *buffer, size_t size) {
  char path[64] = "/proc/self/task/";
  strncat(path, spell_decimal((uint64_t)thread_id, 0, name).text, sizeof(struct spelling));
  return system_read_file(path, buffer, size);
}

bool system_thread_name(pid_t thread_id, char name[THREAD_NAME_SIZE]) {
  char line[THREAD_NAME_SIZE] = "";
  if (!read_thread_file(thread_id, "/comm", line, sizeof line)) return false;
  line[strcspn(line, "\n")] = '\0';
  memcpy(name, line, sizeof line);
  return true;
}

void system_visit_threads(int folder, void (*visit)(pid_t thread_id, void *context),
                          void *context) {
  _Alignas(struct dirent64) char buffer[8192];
  syscall(SYS_lseek, folder, 0L, SEEK_SET);
  for (long size; (size = syscall(SYS_getdents64, folder, buffer, sizeof buffer)) > 0;) {
    for (const char *next = buffer; next < buffer + size;
         next += ((const struct dirent64 *)next)->d_reclen) {
      uint64_t thread_id;
      if (word_to_number(word_trimmed(next + offsetof(struct dirent64, d_name)), &thread_id))
        visit((pid_t)thread_id, context);
    }
  }
}

bool system_thread_is_asleep(pid_t thread_id) {
  char line[64];
  const char *name_end =
      read_thread_file(thread_id, "/stat", line, sizeof line) ? strrchr(line, ')') : NULL;
  return name_end && name_end[2] == 'S';
}

static void block(uint64_t signals, sigset_t *previous) {
  *(uint64_t *)previous = signal_change_mask(SIG_BLOCK, signals);
#ifdef PROF_SANITIZED
  pthread_sigmask(SIG_BLOCK, NULL, NULL); /* runs any handler that ThreadSanitizer has put off */
#endif
}

void system_block_signals(sigset_t *previous) { block(~FAULT_SIGNALS, previous); }

void system_block_signals_of_program(sigset_t *previous) {
  block(~(SIGNAL_BIT(CANCEL_SIGNAL) | SIGNAL_BIT(SETXID_SIGNAL)), previous);
}

void system_restore_signals(const sigset_t *previous) {
  signal_change_mask(SIG_SETMASK, *(const uint64_t *)previous);
}

bool system_on_signal_stack(void) {
  stack_t current = {0};
  return syscall(SYS_sigaltstack, NULL, &current) == 0 && (current.ss_flags & SS_ONSTACK);
}

/* On x86-64 the kernel tells only from Linux 5.14, and older headers lack the name. */
size_t system_signal_frame_size(void) {
  enum { MINSIGSTKSZ_ENTRY = 51, WITH_AVX_512 = 3584 };
  return max_u64(getauxval(MINSIGSTKSZ_ENTRY), WITH_AVX_512);
}

static bool membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0) == 0; }

void system_fence_all_threads(void) {
  if (membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) return;
  if (membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED) &&
      membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED))
    return;
  /* Without the kernel's help, give the other cores' store buffers far more time than they need. */
  syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = NS_PER_MS / 10}, NULL);
}
