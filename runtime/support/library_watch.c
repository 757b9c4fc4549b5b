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

enum { MOST_LIBRARIES = 100000, PAGE = 4096 };

struct search {
  const char *file_name;
  bool is_locked, is_found;
  const struct link_map *last;
  struct link_map copy; /* of the last */
};

static bool copy_memory(const struct search *search, void *to, const void *from, size_t size) {
  if (search->is_locked) return memcpy(to, from, size);
  return syscall(SYS_process_vm_readv, system_process_id(), &(struct iovec){to, size}, 1L,
                 &(struct iovec){(void *)from, size}, 1L, 0L) == (long)size;
}

static bool name_matches(const struct search *search, const char *name) {
  if (search->is_locked) return string_contains(name, search->file_name);
  /* In two parts, since the page after the name's may not exist. */
  char copy[PAGE + 1] = "";
  size_t first = PAGE - (uintptr_t)name % PAGE;
  if (copy_memory(search, copy, name, first))
    copy_memory(search, copy + first, name + first, PAGE - first);
  return string_contains(copy, search->file_name);
}

/* False if the list could not be read to its end. */
static bool walk(struct search *search, const struct link_map *next) {
  for (int count = 0; next; count++, next = search->copy.l_next) {
    if (count == MOST_LIBRARIES || !copy_memory(search, &search->copy, next, sizeof *next))
      return false;
    search->is_found |= name_matches(search, search->copy.l_name);
    search->last = next;
  }
  return true;
}

static int walk_under_lock(struct dl_phdr_info *first, size_t size, void *context) {
  struct search *search = context;
  search->is_locked = first && size;
  return walk(search, loader_state->r_map);
}

static bool is_unchanged(const struct library_watch *watch, const struct search *search) {
  const struct link_map *last = LOAD_RELAXED(watch->last);
  const void *address = LOAD_RELAXED(watch->last_address);
  struct link_map copy;
  if (!last) return false;
  /* The entry is read directly only if it cannot be freed, or was in use a moment ago. */
  if (last != loader_own_library && loader_library_at(address) != last)
    last = copy_memory(search, &copy, last, sizeof copy) ? &copy : NULL;
  return last && last->l_ld == address && !__atomic_load_n(&last->l_next, __ATOMIC_RELAXED);
}

void library_watch_poll(struct library_watch *watch, bool is_in_constructor) {
  struct search search = {.file_name = watch->file_name};
  if (!loader_state || (!is_in_constructor && loader_state->r_state != RT_CONSISTENT) ||
      is_unchanged(watch, &search))
    return;
  /* If the kernel will not copy even the first entry, as in a sandbox, fall back on the lock. */
  if (is_in_constructor ||
      !copy_memory(&search, &search.copy, loader_state->r_map, sizeof search.copy))
    dl_iterate_phdr(walk_under_lock, &search);
  else if (!walk(&search, loader_state->r_map))
    return;
  if (search.is_found && watch->bind(is_in_constructor)) return;
  STORE_RELAXED(watch->last_address, search.copy.l_ld);
  STORE_RELAXED(watch->last, search.last);
}
