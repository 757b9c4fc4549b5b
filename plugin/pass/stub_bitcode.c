/* The build compiles this to bitcode with each Clang, and embeds it in that Clang's plugin.
 * Stub.cpp copies the body of one function, so all the others must be inlined into it. */
#include "prof/abi.h"

#define PROF_STUB_FUNCTION static inline __attribute__((always_inline))
#define PROF_STUB_STATIC_ADVICE                                                                    \
  "compile with -fplugin-arg-profrewrite-link=explicit and link with -lprofrt"
#define PROF_STUB_FIND_LIBDL find_libdl
#include "prof/detail/stub.h"

/* Before glibc 2.34 a program has dlopen only if it links libdl. A plugin cannot add to the link,
 * and no public function loads a library. These two are private, but they are called only in those
 * releases, which no longer change. */
PROF_STUB_WEAK("__libc_dlopen_mode") void *libc_dlopen(const char *, int);
PROF_STUB_WEAK("__libc_dlsym") void *libc_dlsym(void *, const char *);
PROF_STUB_WEAK("getauxval") unsigned long auxiliary_value(unsigned long);

PROF_STUB_FUNCTION int has_loader(void) {
  enum { AT_PHDR = 3, AT_PHENT = 4, AT_PHNUM = 5, PT_INTERP = 3 };
  if (!auxiliary_value) return 0;
  const char *segment = (const char *)auxiliary_value(AT_PHDR);
  for (unsigned long left = auxiliary_value(AT_PHNUM); left; left--) {
    if (*(const unsigned *)segment == PT_INTERP) return 1;
    segment += auxiliary_value(AT_PHENT);
  }
  return 0;
}

PROF_STUB_FUNCTION void find_libdl(struct prof_stub_libdl *libdl, int may_load) {
  enum { LAZY = 1, ONLY_IF_LOADED = 4 };
  /* A static program has them too, and must not load a second libc. */
  if (!libc_dlopen || !libc_dlsym || !has_loader()) return;
  void *library = libc_dlopen("libdl.so.2", may_load ? LAZY : LAZY | ONLY_IF_LOADED);
  if (!library) return;
  libdl->open = libc_dlsym(library, "dlopen");
  libdl->symbol = libc_dlsym(library, "dlsym");
  libdl->error = libc_dlsym(library, "dlerror");
}

void start(struct prof_abi_link *module, unsigned flags, const char *path, unsigned path_size) {
  prof_stub_start(module, flags, path, path_size);
}
