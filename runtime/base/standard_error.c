#include "base/standard_error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/system.h"

enum {
  COPY_DESCRIPTOR = 200, /* above the numbers that programs and shells pick for themselves */
  MAX_WARNINGS = 50,
  DYING_PATIENCE_SECONDS = 2,
};

/* A file is known by a digest of its device and inode, so that it can be swapped atomically. */
#define NO_FILE UINT64_C(0)
static uint64_t original_file;
static _Atomic uint64_t redirected_file;
static atomic_int copy = -1;
static atomic_bool impatient, reader_is_stuck;
static _Thread_local text_delivery relay INITIAL_EXEC;

static uint64_t file_on(int descriptor) {
  struct stat status;
  if (descriptor < 0 || fstat(descriptor, &status) != 0) return NO_FILE;
  return (hash_mix(status.st_dev + 1) ^ status.st_ino) | UINT64_C(1) << 63;
}

void standard_error_start(void) {
  /* A library may be loaded after the program has closed standard error and reused its number. */
  bool is_inherited =
      fileno_unlocked(stderr) == STDERR_FILENO && fcntl(STDERR_FILENO, F_GETFD) == 0;
  original_file = is_inherited ? file_on(STDERR_FILENO) : NO_FILE;
  struct rlimit limit;
  if (original_file == NO_FILE || getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  int lowest = (int)min_u64(COPY_DESCRIPTOR, limit.rlim_cur - 1);
  if (lowest > STDERR_FILENO) STORE_RELAXED(copy, fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, lowest));
}

void standard_error_redirected(void) { STORE_RELAXED(redirected_file, file_on(STDERR_FILENO)); }

/* The program may have closed the copy too, and been given its number for something else. */
static int intact_copy(void) {
  int descriptor = LOAD_RELAXED(copy);
  bool intact = descriptor >= 0 && file_on(descriptor) == original_file &&
                fcntl(descriptor, F_GETFD) == FD_CLOEXEC;
  return intact ? descriptor : -1;
}

void standard_error_drop_copy(void) {
  int descriptor = intact_copy();
  if (descriptor >= 0) syscall(SYS_close, descriptor);
  STORE_RELAXED(copy, -1);
}

void standard_error_stop_waiting(void) { STORE_RELAXED(impatient, true); }

/* An unknown file on descriptor 2 may be the program's data, opened after it closed standard
 * error. That counts as closed. */
static int find_standard_error(void) {
  uint64_t file = file_on(STDERR_FILENO);
  bool is_meant =
      file != NO_FILE && (file == original_file || file == LOAD_RELAXED(redirected_file) ||
                          file == file_on(STDOUT_FILENO));
  return is_meant ? STDERR_FILENO : intact_copy();
}

bool standard_error_shares_output(void) {
  uint64_t output = file_on(STDOUT_FILENO);
  return output != NO_FILE && output == file_on(find_standard_error());
}

struct screen standard_error_screen(void) { return screen_of(find_standard_error()); }

bool standard_error_is_unread(void) {
  int descriptor = find_standard_error(), bytes = 0;
  struct stat status;
  return descriptor >= 0 && fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode) &&
         ioctl(descriptor, FIONREAD, &bytes) == 0 && bytes > 0;
}

static bool wait_until_writable(int descriptor) {
  struct pollfd request = {.fd = descriptor, .events = POLLOUT};
  struct timespec patience = {.tv_sec = DYING_PATIENCE_SECONDS};
  struct timespec *timeout = LOAD_RELAXED(impatient) ? &patience : NULL;
  if (syscall(SYS_ppoll, &request, 1, timeout, NULL, 0) != 0) return true;
  STORE_RELAXED(reader_is_stuck, true);
  return false;
}

void standard_error_deliver(void *unused, const char *bytes, size_t size) {
  (void)unused;
  int descriptor = find_standard_error();
  if (descriptor < 0 || LOAD_RELAXED(reader_is_stuck)) return;
  bool wait_first = LOAD_RELAXED(impatient);
  while (size && (!wait_first || wait_until_writable(descriptor))) {
    long written = system_write(descriptor, bytes, size);
    if (written >= 0) {
      bytes += written;
      size -= (size_t)written;
    } else if (errno == EAGAIN) {
      wait_first = true;
    } else if (errno != EINTR) {
      return;
    }
  }
}

void standard_error_relay_warnings(text_delivery deliver) { relay = deliver; }

void warn(const char *format, ...) {
  static _Atomic uint64_t warnings;
  uint64_t number = atomic_fetch_add(&warnings, 1);
  if (number > MAX_WARNINGS) return;

  int saved_errno = errno;
  struct text out = {.deliver = relay ? relay : standard_error_deliver};
  text_string(&out, "prof: ");
  if (number == MAX_WARNINGS) {
    text_string(&out, "further warnings are not shown; mend those above to see them");
  } else {
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&out, format, arguments);
    va_end(arguments);
  }
  text_string(&out, "\n");
  text_flush(&out);
  errno = saved_errno;
}
