#include "base/name_clash.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/standard_error.h"
#include "base/strings.h"
#include "base/system.h"
#include "base/wait.h"

/* A file from further in the future was dated by a wrong clock, and says nothing of this run. */
static const uint64_t most_clock_skew_ns = UINT64_C(60) * NS_PER_SECOND;

/* Our files get a time that is a multiple of this, which tells them from the program's. */
enum { TIME_STEP_NS = 100000 };

/* Past so many names, a process draws a number: each would else try the names of all the others. */
enum { NUMBERS_IN_ORDER = 256, NUMBERS_TO_DRAW_FROM = 1000000000, MOST_NAMES = 512 };

static uint64_t start_ns;
static lock mover; /* so that two threads do not take each other for another process */

/* How this process left each file that it wrote, by the name that was asked for. */
static struct own_file {
  struct own_file *next;
  uint64_t path_hash;
  _Atomic uint64_t number; /* of its suffix; 0 for none */
  _Atomic uint64_t as_moved, as_written_in_place;
} *_Atomic own_files[64];

void name_clash_start(void) { start_ns = system_time_ns(CLOCK_REALTIME); }
void name_clash_after_fork(void) { lock_after_fork(&mover); }

static uint64_t written_ns(const struct stat *file) {
  return (uint64_t)file->st_mtim.tv_sec * NS_PER_SECOND + (uint64_t)file->st_mtim.tv_nsec;
}

static uint64_t version_of(const struct stat *file) {
  return hash_mix(hash_mix(file->st_ino) + written_ns(file)) + (uint64_t)file->st_size;
}

/* NULL with no memory. */
static struct own_file *own_file_of(const char *path) {
  uint64_t path_hash = string_hash(path);
  struct own_file *_Atomic *list = &own_files[path_hash % LENGTH_OF(own_files)], *own = *list;
  while (own && own->path_hash != path_hash) own = own->next;
  if (!own && (own = memory_permanent(sizeof *own))) {
    own->path_hash = path_hash;
    while (!atomic_compare_exchange_weak(list, &own->next, own)) {}
  }
  return own;
}

/* Under any path, since one file may be named in several ways. */
static bool is_own(const struct stat *file) {
  uint64_t version = version_of(file);
  for (size_t i = 0; i < LENGTH_OF(own_files); i++)
    for (const struct own_file *own = own_files[i]; own; own = own->next)
      if (own->as_moved == version || own->as_written_in_place == version) return true;
  return false;
}

/* An empty file, such as mkstemp's, holds nothing to lose. */
static bool is_anothers(const struct stat *file) {
  return file->st_size && written_ns(file) >= start_ns && written_ns(file) % TIME_STEP_NS == 0 &&
         written_ns(file) <= system_time_ns(CLOCK_REALTIME) + most_clock_skew_ns && !is_own(file);
}

/* Returns the file's version. The time that a file gets by itself lags by up to a tick, or is that
 * of a file server. */
static uint64_t set_time(const char *path) {
  struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
  struct stat file;
  clock_gettime(CLOCK_REALTIME, &times[1]);
  times[1].tv_nsec -= times[1].tv_nsec % TIME_STEP_NS;
  utimensat(AT_FDCWD, path, times, 0);
  return stat(path, &file) == 0 ? version_of(&file) : 0;
}

void name_clash_mark_own(const char *path) {
  struct own_file *own = start_ns ? own_file_of(path) : NULL;
  if (own) own->as_written_in_place = set_time(path);
}

static bool is_taken(const char *path) {
  struct stat file;
  return start_ns && stat(path, &file) == 0 && (!S_ISREG(file.st_mode) || is_anothers(&file));
}

/* Unlike flock's, this lock holds across the hosts of GPFS too. Where there are no locks, the times
 * alone decide. */
static bool is_locked_by_another(int descriptor) {
  struct flock whole = {.l_type = F_WRLCK};
  return start_ns && syscall(SYS_fcntl, descriptor, F_OFD_SETLK, &whole) != 0 &&
         (errno == EAGAIN || errno == EACCES);
}

/* The file may be replaced at any step. A new one must not be locked, even briefly, or its owner
 * would give it up. */
int name_clash_lock(const char *path) {
  if (!is_taken(path)) {
    int descriptor = (int)syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0 || (!is_taken(path) && !is_locked_by_another(descriptor) && !is_taken(path)))
      return descriptor;
    syscall(SYS_close, descriptor);
  }
  errno = EEXIST;
  return -1;
}

/* EEXIST if the name is another's. Of several processes that find it free, link lets one have it.
 */
static int move_unless_taken(const char *from, const char *to, struct own_file *own,
                             int (*replace)(const char *from, const char *to)) {
  int descriptor = name_clash_lock(to), error = 0;
  if (descriptor < 0 && errno == EEXIST) return EEXIST;
  bool is_free = descriptor < 0 && errno == ENOENT;
  uint64_t version = set_time(from);
  if (is_free && link(from, to) == 0)
    unlink(from);
  else
    error = is_free && errno == EEXIST ? EEXIST : replace(from, to);
  if (!error) own->as_moved = version;
  if (descriptor >= 0) syscall(SYS_close, descriptor);
  return error;
}

static uint64_t number_after(uint64_t number) {
  if (number < NUMBERS_IN_ORDER) return number + 1;
  uint64_t drawn = hash_mix(system_time_ns(CLOCK_REALTIME) + hash_mix(start_ns + number));
  return NUMBERS_IN_ORDER + 1 + drawn % NUMBERS_TO_DRAW_FROM;
}

/* The new suffix takes the place of the `*suffix_size` bytes of the last. */
static void set_suffix(char *suffix, size_t *suffix_size, uint64_t number) {
  char text[sizeof NAME_CLASH_SUFFIX + sizeof(struct spelling)];
  size_t size = stpcpy(stpcpy(text, NAME_CLASH_SUFFIX), spell_integer(number).text) - text;
  memmove(suffix + size, suffix + *suffix_size, strlen(suffix + *suffix_size) + 1);
  memcpy(suffix, text, *suffix_size = size);
}

/* It begins at the name that it had last, so as to leave no older copy behind. */
static int move_to_free_name(const char *from, char path[PATH_MAX], struct own_file *own,
                             int (*replace)(const char *from, const char *to)) {
  char *suffix = strrchr(basename(path), '.');
  if (!suffix) suffix = path + strlen(path);
  bool has_room = strlen(path) + sizeof NAME_CLASH_SUFFIX + sizeof(struct spelling) < PATH_MAX;
  uint64_t number = own->number;
  size_t suffix_size = 0;
  for (int names = 0; names < MOST_NAMES; names++, number = number_after(number)) {
    if (number && !has_room) return ENAMETOOLONG;
    if (number) set_suffix(suffix, &suffix_size, number);
    int error = move_unless_taken(from, path, own, replace);
    if (!error) own->number = number;
    if (error != EEXIST) return error;
  }
  return EEXIST;
}

int name_clash_move(const char *from, char path[PATH_MAX],
                    int (*replace)(const char *from, const char *to)) {
  if (!start_ns) return replace(from, path);
  sigset_t signals; /* a handler that saves must not find the file moved but not yet remembered */
  system_block_signals(&signals);
  bool is_locked = lock_take(&mover, 5L * NS_PER_SECOND);
  struct own_file *own = own_file_of(path);
  uint64_t last_number = own ? own->number : 0;
  int error = own ? move_to_free_name(from, path, own, replace) : replace(from, path);
  bool has_new_name = own && own->number != last_number;
  if (is_locked) lock_release(&mover);
  system_restore_signals(&signals);
  if (has_new_name)
    warn("another process uses the same file name, so this one writes %s. Put %%h and %%p in the "
         "name or, for ranks, set RANK and WORLD_SIZE",
         path);
  return error;
}
