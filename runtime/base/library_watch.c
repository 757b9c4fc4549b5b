#include "base/library_watch.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/loader.h"
#include "base/memory.h"

#pragma weak dladdr1

enum { MOST_COUNTERS = 8, MAPS_BUFFER_SIZE = 32 * 1024, INTERVALS_BETWEEN_BLIND_LOOKS = 200 };

/* glibc counts its loads, but shows the count only under a lock. These are the words of its state
 * that held that number at the start, so the counter is one of them. */
static const uint64_t *counters[MOST_COUNTERS];
static size_t counter_count;

struct first_look {
  const char *file_name;
  uint64_t loads;
};

static int visit_library(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  struct first_look *look = context;
  look->loads = library->dlpi_adds;
  return strstr(library->dlpi_name, look->file_name) != NULL;
}

static void find_counters(uint64_t loads) {
  const uint64_t *state = libraries_private_symbol("_rtld_global");
  const ElfW(Sym) *symbol = NULL;
  Dl_info unused;
  if (!state || !dladdr1 || !dladdr1(state, &unused, (void **)&symbol, RTLD_DL_SYMENT) || !symbol)
    return;
  for (size_t i = 0; i < symbol->st_size / sizeof *state && counter_count < MOST_COUNTERS; i++)
    if (state[i] == loads) counters[counter_count++] = &state[i];
}

/* Never 0. With no counter, it changes now and then. */
static uint64_t count_of_loads(void) {
  uint64_t digest =
      counter_count ? 0 : clock_now() / (INTERVALS_BETWEEN_BLIND_LOOKS * clock_short_interval());
  for (size_t i = 0; i < counter_count; i++)
    digest = scramble(digest + __atomic_load_n(counters[i], __ATOMIC_RELAXED));
  return digest << 1 | 1;
}

void watch_start(struct library_watch *watch) {
  if (!libraries_can_load()) return;
  struct first_look look = {.file_name = watch->file_name};
  bool is_loaded = dl_iterate_phdr(visit_library, &look);
  find_counters(look.loads);
  if (!is_loaded) STORE_RELAXED(watch->absent_at, count_of_loads());
}

enum presence { ABSENT, PRESENT, UNKNOWN };

static enum presence look_in_maps(const char *file_name) {
  struct scratch scratch = {0};
  char *buffer = scratch_allocate(&scratch, MAPS_BUFFER_SIZE, 1);
  long maps = buffer ? syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC) : -1;
  enum presence presence = maps < 0 ? UNKNOWN : ABSENT;
  /* The kernel gives whole lines, so a name is never split between two reads. */
  long size = 0;
  for (; presence == ABSENT && (size = syscall(SYS_read, maps, buffer, MAPS_BUFFER_SIZE)) > 0;)
    if (memmem(buffer, (size_t)size, file_name, strlen(file_name))) presence = PRESENT;
  if (size < 0) presence = UNKNOWN;
  if (maps >= 0) syscall(SYS_close, maps);
  scratch_free(&scratch);
  return presence;
}

bool watch_finds_library(struct library_watch *watch, bool (*bind)(void *table), void *table) {
  uint64_t loads = count_of_loads();
  if (loads == LOAD_RELAXED(watch->absent_at) || !libraries_are_settled()) return false;
  enum presence presence = look_in_maps(watch->file_name);
  /* With no /proc, only the loader can say. */
  if (presence == UNKNOWN)
    presence = dl_iterate_phdr(visit_library, &(struct first_look){watch->file_name, 0}) ? PRESENT
                                                                                         : ABSENT;
  if (presence == PRESENT && bind(table)) return true;
  STORE_RELAXED(watch->absent_at, loads);
  return false;
}
