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

#include "base/sanitizers.h"
#include "base/stream.h"
#include "base/strings.h"
#include "base/system.h"

enum {
  COPY_DESCRIPTOR = 200, /* above the numbers that programs and shells pick for themselves */
  MAX_WARNINGS = 50,
  MOST_HELD_BYTES = 16 * 1024,
};

/* A file is known by a digest of its device and inode, so that it can be swapped atomically. */
#define NO_FILE UINT64_C(0)
static uint64_t original_file;
static _Atomic uint64_t redirected_file;
static atomic_int copy = -1;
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

bool standard_error_is_copy(int descriptor) { return descriptor == intact_copy(); }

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

static bool is_full(int descriptor) {
  struct pollfd request = {.fd = descriptor, .events = POLLOUT};
  return syscall(SYS_ppoll, &request, 1, &(struct timespec){0}, NULL, 0) == 0;
}

static void write_patiently(const char *bytes, size_t size) {
  static atomic_bool reader_is_stuck;
  int descriptor = find_standard_error();
  /* A reader that has been given up on is not waited for again, but it may come back. */
  if (descriptor >= 0 && !(reader_is_stuck && is_full(descriptor)))
    reader_is_stuck = stream_write(descriptor, bytes, size) == ETIMEDOUT;
}

/* Warnings that found standard error full. A program that never writes there must not be held up by
 * them, so they go out before whatever is written next. */
static char held[MOST_HELD_BYTES] LARGE_DATA;
static _Atomic size_t held_size;

void standard_error_write_held(void) {
  size_t size = LOAD_RELAXED(held_size) ? atomic_exchange(&held_size, 0) : 0;
  if (size) write_patiently(held, size);
}

void standard_error_deliver(void *unused, const char *bytes, size_t size) {
  (void)unused;
  standard_error_write_held();
  write_patiently(bytes, size);
}

static void deliver_or_hold(void *unused, const char *bytes, size_t size) {
  int descriptor = find_standard_error();
  size_t used = LOAD_RELAXED(held_size);
  if (descriptor >= 0 && is_full(descriptor) && size <= sizeof held - used &&
      atomic_compare_exchange_strong(&held_size, &used, used + size))
    string_copy(held + used, bytes, size);
  else
    standard_error_deliver(unused, bytes, size);
}

void standard_error_relay_warnings(text_delivery deliver) { relay = deliver; }

void warn(const char *format, ...) {
  static _Atomic uint64_t warnings;
  uint64_t number = atomic_fetch_add(&warnings, 1);
  if (number > MAX_WARNINGS) return;

  int saved_errno = errno;
  sanitizers_pause();
  struct text out = {.deliver = relay ? relay : deliver_or_hold};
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
  sanitizers_resume();
  errno = saved_errno;
}
