/* libprofheap.so, which prof run --heap preloads. It wraps whichever malloc comes next: libc's, or
 * another's such as jemalloc's. */
#include <dlfcn.h>
#include <malloc.h>

#include "modules/heap/blocks.h"
#include "modules/heap/sizes.h"
#include "modules/preload/marks.h"

#define WRAPPED(EACH)                                                                              \
  EACH(malloc)                                                                                     \
  EACH(calloc)                                                                                     \
  EACH(realloc)                                                                                    \
  EACH(free)                                                                                       \
  EACH(posix_memalign)                                                                             \
  EACH(aligned_alloc)                                                                              \
  EACH(memalign)                                                                                   \
  EACH(valloc)                                                                                     \
  EACH(pvalloc)

#define DECLARE(name) __typeof__ (&(name))(name);
static struct {
  WRAPPED(DECLARE)
} real;

static bool is_on;
static void *_Atomic latest_before_start;

/* The loader allocates before any constructor or thread has run, so the first call finds them. An
 * older dlsym calls calloc meanwhile, and copes with getting NULL. */
#define FIND(name) *(void **)&real.name = dlsym(RTLD_NEXT, #name);
static bool find_real_functions(void) {
  static bool is_finding;
  if (is_finding) return false;
  is_finding = true;
  WRAPPED(FIND)
  is_finding = false;
  return true;
}
#define CAN_CALL(name) (LIKELY(real.name) || find_real_functions())

void block_freeing(void *block) {
  size_t size;
  if (block && sizes_remove(block, &size)) MARKS->heap_changed(-(int64_t)size, false);
}

/* One function of an allocator may call another through us, as operator new does malloc. The block
 * is then known already. */
void *block_allocated(void *block, size_t size) {
  if (!block || !is_on || sizes_hold(block) || !MARKS->heap_changed((int64_t)size, true) ||
      sizes_add(block, size))
    return block;
  MARKS->heap_changed(-(int64_t)size, false);
  WARN_ONCE("out of memory for the sizes of blocks, so peaks are too low; raise the memory limit");
  return block;
}

/* For a function that calls no other. If the address is known, its last block was freed unseen, as
 * by an allocator's own functions. */
static void *fresh_block(void *block, size_t size) {
  if (!is_on) STORE_RELAXED(latest_before_start, block);
  block_freeing(block);
  return block_allocated(block, size);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORTED void *malloc(size_t size) {
  return CAN_CALL(malloc) ? fresh_block(real.malloc(size), size) : NULL;
}

EXPORTED void *calloc(size_t count, size_t size) {
  return CAN_CALL(calloc) ? block_allocated(real.calloc(count, size), count * size) : NULL;
}

EXPORTED void free(void *block) {
  block_freeing(block);
  if (CAN_CALL(free)) real.free(block);
}

/* It counts as a release and an allocation. libc's reallocarray comes here too. */
EXPORTED void *realloc(void *block, size_t size) {
  if (!CAN_CALL(realloc)) return NULL;
  size_t old_size;
  bool is_known = block && sizes_remove(block, &old_size);
  void *moved = real.realloc(block, size);
  if (is_known && !moved && size)
    sizes_add(block, old_size);
  else if (is_known)
    MARKS->heap_changed(-(int64_t)old_size, false);
  return block_allocated(moved, size);
}

EXPORTED int posix_memalign(void **block, size_t alignment, size_t size) {
  int error = CAN_CALL(posix_memalign) ? real.posix_memalign(block, alignment, size) : ENOMEM;
  if (!error) block_allocated(*block, size);
  return error;
}

#define PASS_ON(name, ...) (CAN_CALL(name) ? block_allocated(real.name(__VA_ARGS__), size) : NULL)
EXPORTED void *aligned_alloc(size_t alignment, size_t size) {
  return PASS_ON(aligned_alloc, alignment, size);
}
EXPORTED void *memalign(size_t alignment, size_t size) {
  return PASS_ON(memalign, alignment, size);
}
EXPORTED void *valloc(size_t size) { return PASS_ON(valloc, size); }
EXPORTED void *pvalloc(size_t size) { return PASS_ON(pvalloc, size); }
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* The executable's own functions come before those of a preloaded library. One that has only taken
 * malloc's address may hold a stub under that name, so a call is the true test. */
__attribute__((constructor)) static void start(void) {
  if (!&prof_preload || !MARKS) return;
  void *(*volatile first_malloc)(size_t) = malloc;
  void (*volatile first_free)(void *) = free;
  void *probe = first_malloc(1);
  is_on = probe == latest_before_start;
  first_free(probe);
  char message[PATH_MAX];
  snprintf(message, sizeof message,
           "--heap sees nothing of %s, which has a malloc of its own, or a sanitizer's; link the "
           "allocator as a shared library",
           program_invocation_short_name);
  if (is_on)
    MARKS->heap_changed(0, false);
  else
    MARKS->warn(message);
}
