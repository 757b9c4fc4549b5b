/* Wraps operator new and delete, by their mangled names. The C++ library's go through malloc, but
 * those of an allocator such as jemalloc do not. */
#include <dlfcn.h>
#include <stdlib.h>

#include "modules/heap/blocks.h"

/* Beside the size or the block, each form takes at most two integers or references. */
typedef void *(*allocator)(size_t size, size_t second, size_t third);
typedef void (*deallocator)(void *block, size_t second, size_t third);

/* NOLINTBEGIN(bugprone-reserved-identifier) */
/* EACH(name, whether its second argument is an alignment) */
#define NEW_OPERATORS(EACH)                                                                        \
  EACH(_Znwm, false)                                                                               \
  EACH(_Znam, false)                                                                               \
  EACH(_ZnwmRKSt9nothrow_t, false)                                                                 \
  EACH(_ZnamRKSt9nothrow_t, false)                                                                 \
  EACH(_ZnwmSt11align_val_t, true)                                                                 \
  EACH(_ZnamSt11align_val_t, true)                                                                 \
  EACH(_ZnwmSt11align_val_tRKSt9nothrow_t, true)                                                   \
  EACH(_ZnamSt11align_val_tRKSt9nothrow_t, true)

#define DELETE_OPERATORS(EACH)                                                                     \
  EACH(_ZdlPv)                                                                                     \
  EACH(_ZdaPv)                                                                                     \
  EACH(_ZdlPvm)                                                                                    \
  EACH(_ZdaPvm)                                                                                    \
  EACH(_ZdlPvRKSt9nothrow_t)                                                                       \
  EACH(_ZdaPvRKSt9nothrow_t)                                                                       \
  EACH(_ZdlPvSt11align_val_t)                                                                      \
  EACH(_ZdaPvSt11align_val_t)                                                                      \
  EACH(_ZdlPvmSt11align_val_t)                                                                     \
  EACH(_ZdaPvmSt11align_val_t)                                                                     \
  EACH(_ZdlPvSt11align_val_tRKSt9nothrow_t)                                                        \
  EACH(_ZdaPvSt11align_val_tRKSt9nothrow_t)

#define DECLARE(name, ...) void *name;
static struct {
  NEW_OPERATORS(DECLARE)
  DELETE_OPERATORS(DECLARE)
} real;

/* An operator that gets its memory from malloc needs no more. If it adds a header, counting its
 * result would count the block twice. */
static bool bypasses_malloc;

static bool are_in_one_library(const void *a, const void *b) {
  Dl_info first, second;
  return dladdr(a, &first) && dladdr(b, &second) && first.dli_fbase == second.dli_fbase;
}

/* A library's constructor may come here before ours. */
#define FIND(name, ...) real.name = dlsym(RTLD_NEXT, #name);
__attribute__((constructor(101))) static void find_real_operators(void) {
  static atomic_bool has_looked;
  if (LIKELY(LOAD_ACQUIRE(has_looked))) return;
  NEW_OPERATORS(FIND)
  DELETE_OPERATORS(FIND)
  dlerror();
  bypasses_malloc = real._Znwm && are_in_one_library(real._Znwm, dlsym(RTLD_NEXT, "malloc"));
  STORE_RELEASE(has_looked, true);
}

/* A C program may load C++ later, out of RTLD_NEXT's sight, as Python does. This then does what the
 * C++ library would, and leaves only a failure to the operator that the caller was linked with. */
static void *allocate_for_late_library(const char *name, const void *caller, bool is_aligned,
                                       size_t size, size_t second, size_t third) {
  void *block = is_aligned ? aligned_alloc(second, size ? size : 1) : malloc(size ? size : 1);
  if (block) return block;
  /* One operator may end by jumping to another, which then seems to be called from here. */
  static void *_Atomic library;
  Dl_info place;
  if (dladdr(caller, &place) && !are_in_one_library(caller, &real))
    library = dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  allocator own = library ? (allocator)dlsym(library, name) : NULL;
  if (!own) abort();
  return own(size, second, third);
}

#define DEFINE_NEW(name, is_aligned)                                                               \
  EXPORTED void *name(size_t size, size_t second, size_t third) {                                  \
    find_real_operators();                                                                         \
    if (!real.name)                                                                                \
      return allocate_for_late_library(#name, __builtin_return_address(0), is_aligned, size,       \
                                       second, third);                                             \
    void *block = ((allocator)real.name)(size, second, third);                                     \
    return bypasses_malloc ? block_allocated(block, size) : block;                                 \
  }
NEW_OPERATORS(DEFINE_NEW)

#define DEFINE_DELETE(name)                                                                        \
  EXPORTED void name(void *block, size_t second, size_t third) {                                   \
    find_real_operators();                                                                         \
    if (bypasses_malloc) block_freeing(block);                                                     \
    if (real.name)                                                                                 \
      ((deallocator)real.name)(block, second, third);                                              \
    else                                                                                           \
      free(block);                                                                                 \
  }
DELETE_OPERATORS(DEFINE_DELETE)
/* NOLINTEND(bugprone-reserved-identifier) */
