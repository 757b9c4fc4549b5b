/* A shadow of the address space, with a byte for every 8, which no two blocks share. The byte at a
 * block's start holds its size plus 1. A size too large for that is in the 8 bytes that follow,
 * which lie in the same block's shadow. Only pages where blocks begin are ever touched. */
#include "modules/heap/sizes.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { GRANULE_BITS = 3, LEVEL_BITS = 11, LEAF_BITS = 23, SIZE_FOLLOWS = 255 };
enum { LEVEL_SIZE = 1 << LEVEL_BITS, LEAF_SIZE = 1 << LEAF_BITS };

/* Two levels of tables lead to the leaves, each of which covers 64 MiB. */
typedef void *_Atomic entry;
static entry root[LEVEL_SIZE];

/* It calls the kernel directly, since an allocator may wrap mmap. */
static NEVER_INLINE void *make(entry *place, size_t size) {
  int saved_errno = errno;
  long fresh = syscall(SYS_mmap, NULL, size, (long)(PROT_READ | PROT_WRITE),
                       (long)(MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE), -1L, 0L);
  void *none = NULL;
  if (fresh != -1) syscall(SYS_madvise, fresh, size, (long)MADV_NOHUGEPAGE);
  if (fresh != -1 && !atomic_compare_exchange_strong(place, &none, (void *)fresh))
    syscall(SYS_munmap, fresh, size);
  errno = saved_errno;
  return LOAD_ACQUIRE(*place);
}

static void *follow(entry *place, size_t size, bool may_make) {
  void *next = LOAD_ACQUIRE(*place);
  return next || !may_make ? next : make(place, size);
}

static uint8_t *shadow_of(const void *block, bool may_make) {
  uintptr_t granule = (uintptr_t)block >> GRANULE_BITS, leaf = granule >> LEAF_BITS;
  entry *table = follow(&root[(leaf >> LEVEL_BITS) % LEVEL_SIZE], sizeof root, may_make);
  uint8_t *bytes =
      table ? follow(&table[leaf % LEVEL_SIZE], LEAF_SIZE + sizeof(size_t), may_make) : NULL;
  return bytes ? &bytes[granule % LEAF_SIZE] : NULL;
}

bool sizes_add(const void *block, size_t size) {
  uint8_t *shadow = shadow_of(block, true);
  if (!shadow) return false;
  *shadow = (uint8_t)min_u64(size + 1, SIZE_FOLLOWS);
  if (*shadow == SIZE_FOLLOWS) memcpy(shadow + 1, &size, sizeof size);
  return true;
}

bool sizes_hold(const void *block) {
  const uint8_t *shadow = shadow_of(block, false);
  return shadow && *shadow;
}

bool sizes_remove(const void *block, size_t *size) {
  uint8_t *shadow = shadow_of(block, false);
  if (!shadow || !*shadow) return false;
  *size = *shadow - 1u;
  if (*shadow == SIZE_FOLLOWS) {
    memcpy(size, shadow + 1, sizeof *size);
    memset(shadow + 1, 0, sizeof *size);
  }
  *shadow = 0;
  return true;
}
