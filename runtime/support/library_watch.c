/* The loader adds each library to the end of a public list. So nothing new has been loaded while
 * the last one that we saw is still loaded, and still last. Another thread's dlclose may free any
 * entry, so without the lock we walk the list through the kernel, where a stale pointer is an error
 * and no crash. */
#include "support/library_watch.h"

#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/strings.h"
#include "base/system.h"
#include "record/observer.h"

enum { MOST_LIBRARIES = 100000, PAGE = 4096, MOST_WATCHES = 4 };

static struct library_watch *_Atomic watches[MOST_WATCHES];
static _Atomic size_t watch_count;

/* The end of the loader's list at the last look, and an address in that library. */
static const struct link_map *_Atomic last_seen;
static const void *_Atomic last_address;

struct search {
  bool is_locked, is_found[MOST_WATCHES];
  const struct link_map *last;
  struct link_map copy; /* of the last */
};

static bool copy_memory(const struct search *search, void *to, const void *from, size_t size) {
  if (search->is_locked) return memcpy(to, from, size);
  return syscall(SYS_process_vm_readv, system_process_id(), &(struct iovec){to, size}, 1L,
                 &(struct iovec){(void *)from, size}, 1L, 0L) == (long)size;
}

static void match(struct search *search, const char *path) {
  for (size_t i = 0; i < MOST_WATCHES; i++) {
    const struct library_watch *watch = watches[i];
    for (size_t name = 0; watch && name < LENGTH_OF(watch->file_names); name++)
      search->is_found[i] |=
          watch->file_names[name] && string_contains(path, watch->file_names[name]);
  }
}

static void match_copy(struct search *search, const char *name) {
  /* In two parts, since the page after the name's may not exist. */
  char copy[PAGE + 1] = "";
  size_t first = PAGE - (uintptr_t)name % PAGE;
  if (copy_memory(search, copy, name, first))
    copy_memory(search, copy + first, name + first, PAGE - first);
  match(search, copy);
}

/* False if the list could not be read to its end. */
static bool walk(struct search *search, const struct link_map *next) {
  for (int count = 0; next; count++, next = search->copy.l_next) {
    if (count == MOST_LIBRARIES || !copy_memory(search, &search->copy, next, sizeof *next))
      return false;
    (search->is_locked ? match : match_copy)(search, search->copy.l_name);
    search->last = next;
  }
  return true;
}

static int walk_under_lock(struct dl_phdr_info *first, size_t size, void *context) {
  struct search *search = context;
  search->is_locked = first && size;
  return walk(search, loader_state->r_map);
}

static bool is_unchanged(void) {
  const struct link_map *last = LOAD_RELAXED(last_seen);
  const void *address = LOAD_RELAXED(last_address);
  struct link_map copy;
  if (!last) return false;
  /* The entry is read directly only if it cannot be freed, or was in use a moment ago. */
  if (last != loader_own_library && loader_library_at(address) != last)
    last = copy_memory(&(struct search){0}, &copy, last, sizeof copy) ? &copy : NULL;
  return last && last->l_ld == address && !__atomic_load_n(&last->l_next, __ATOMIC_RELAXED);
}

static NEVER_INLINE void look(bool is_in_constructor) {
  struct search search = {0};
  /* If the kernel will not copy even the first entry, as in a sandbox, fall back on the lock. */
  if (is_in_constructor ||
      !copy_memory(&search, &search.copy, loader_state->r_map, sizeof search.copy))
    dl_iterate_phdr(walk_under_lock, &search);
  else if (!walk(&search, loader_state->r_map))
    return;
  bool is_done = true;
  for (size_t i = 0; i < MOST_WATCHES; i++)
    if (search.is_found[i]) is_done &= watches[i]->bind(is_in_constructor);
  if (!is_done) return;
  STORE_RELAXED(last_address, search.copy.l_ld);
  STORE_RELAXED(last_seen, search.last);
}

void library_watch_poll(bool is_in_constructor) {
  if (loader_state &&
      (is_in_constructor || (loader_state->r_state == RT_CONSISTENT && !is_unchanged())))
    look(is_in_constructor);
}

void library_watch_add(struct library_watch *watch) {
  if (first_time(&watch->is_added)) watches[watch_count++] = watch;
}

static void start(void) { library_watch_poll(true); }
static void poll(void) { library_watch_poll(false); }

static void module_attached(struct prof_abi_link *link) {
  (void)link;
  library_watch_poll(true);
}

/* The poll before a fork waits for any thread that is binding. That one may hold the loader's lock,
 * which glibc does not free in the child. */
struct observer library_watch_observer = {
    .before_fork = poll, .start = start, .module_attached = module_attached, .poll = poll};
