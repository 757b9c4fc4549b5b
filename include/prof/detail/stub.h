/* The stub, which finds the runtime and attaches an executable or a shared library to it. This is
 * its one definition: rewritten code includes it, and the plugin copies it from its own bitcode. It
 * runs from a constructor and never from a range, since dlopen calls malloc and clears dlerror.
 *
 * It includes nothing, compiles as C89 and C++98, and depends only on the size of a pointer. The
 * file that includes it first declares the ABI, and defines these:
 *
 *   PROF_STUB_FUNCTION       the storage class and attributes of each function
 *   PROF_STUB_STATIC_ADVICE  what the user must do to profile a static program */
#ifndef PROF_STUB_H
#define PROF_STUB_H

#include "constants.h"

typedef void prof_stub_attach(struct prof_abi_link *, __UINT32_TYPE__, __UINT32_TYPE__);

/* These match struct iovec, and the first members of <link.h>'s struct link_map and r_debug. */
struct prof_stub_text {
  const char *bytes;
  __SIZE_TYPE__ size;
};
struct prof_stub_library {
  __UINTPTR_TYPE__ address;
  const char *name;
  const void *dynamic_section;
  const struct prof_stub_library *next;
};
struct prof_stub_loader {
  int version;
  const struct prof_stub_library *libraries;
};

struct prof_stub_libdl {
  void *(*open)(const char *, int);
  void *(*symbol)(void *, const char *);
  char *(*error)(void);
};

#ifdef __cplusplus
extern "C" {
#endif
/* These have names of their own, since the program may declare them too. The stub avoids write and
 * the string functions, whose names programs often take for their own. */
extern int *prof_stub_errno(void) __asm__("__errno_location");
extern long prof_stub_writev(int, const void *, int) __asm__("writev");
/* This is exported, so that the libraries of one program share it and only one of them warns. */
__attribute__((__weak__, __visibility__("default"))) int
    prof_stub_has_said __asm__("__prof_runtime_is_missing") = 0;
#ifdef __cplusplus
}
#endif

/* Weak references need no link flag. */
#define PROF_STUB_WEAK(name) static __attribute__((__weakref__(name), __unused__))
PROF_STUB_WEAK("prof_abi_attach") prof_stub_attach prof_stub_linked_attach;
PROF_STUB_WEAK("dlsym") void *prof_stub_dlsym(void *, const char *);
PROF_STUB_WEAK("dlerror") char *prof_stub_dlerror(void);
PROF_STUB_WEAK("getauxval") unsigned long prof_stub_getauxval(unsigned long);
/* Before glibc 2.34 a program has dlopen only if it links libdl, and no other public function loads
 * a library. These two are private, but they exist only in those releases, which no longer
 * change. */
PROF_STUB_WEAK("__libc_dlopen_mode") void *prof_stub_libc_dlopen(const char *, int);
PROF_STUB_WEAK("__libc_dlsym") void *prof_stub_libc_dlsym(void *, const char *);

PROF_STUB_FUNCTION int prof_stub_has_loader(void) {
  enum { headers = 3, header_size = 4, header_count = 5, interpreter = 3 }; /* AT_PH*, PT_INTERP */
  unsigned long header, left;
  if (!prof_stub_getauxval) return 0;
  header = prof_stub_getauxval(headers);
  for (left = prof_stub_getauxval(header_count); left; left--) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives it as a number */
    if (*(const unsigned *)header == interpreter) return 1;
    header += prof_stub_getauxval(header_size);
  }
  return 0;
}

/* Returns 0 in a static program. That must not load the runtime, which would get a second libc and
 * never hear of the exit. */
PROF_STUB_FUNCTION int prof_stub_find_libdl(struct prof_stub_libdl *libdl, int may_load) {
  enum { lazy = 1, only_if_loaded = 4 }; /* RTLD_LAZY, RTLD_NOLOAD */
  void *library = 0;                     /* RTLD_DEFAULT */
  void *(*find)(void *, const char *) = libdl->symbol = prof_stub_dlsym;
  libdl->error = prof_stub_dlerror;
  if (!libdl->symbol || !libdl->error) {
    if (!prof_stub_libc_dlopen || !prof_stub_libc_dlsym || !prof_stub_has_loader()) return 0;
    library = prof_stub_libc_dlopen("libdl.so.2", may_load ? lazy : lazy | only_if_loaded);
    if (!library) return 0;
    find = prof_stub_libc_dlsym;
    libdl->symbol = (void *(*)(void *, const char *))find(library, "dlsym");
    libdl->error = (char *(*)(void))find(library, "dlerror");
  }
  /* A static link warns of any reference to dlopen. There, dlsym finds nothing. */
  libdl->open = (void *(*)(const char *, int))find(library, "dlopen");
  if (!libdl->open) libdl->error();
  return libdl->open != 0;
}

/* The sanitizers see neither the loader's lock nor its stores, so they would give false alarms. */
#ifdef __clang__
#define PROF_STUB_READS_LOADER __attribute__((__no_sanitize__("thread", "memory")))
#else
#define PROF_STUB_READS_LOADER __attribute__((__no_sanitize_thread__))
#endif

/* For a library that is not loaded, even RTLD_NOLOAD tries a hundred files. The loader's list is
 * quicker to read. */
PROF_STUB_FUNCTION PROF_STUB_READS_LOADER int
prof_stub_seems_loaded(const struct prof_stub_loader *loader) {
  const char *wanted = "libprofrt";
  const struct prof_stub_library *library;
  const char *rest;
  for (library = loader->libraries; library; library = library->next) {
    for (rest = library->name; *rest; rest++) {
      int same = 0;
      while (wanted[same] && rest[same] == wanted[same]) same++;
      if (!wanted[same]) return 1;
    }
  }
  return 0;
}

PROF_STUB_FUNCTION prof_stub_attach *prof_stub_open(const struct prof_stub_libdl *libdl,
                                                    const char *name, int flags) {
  enum { lazy_and_kept = 0x1001 }; /* RTLD_LAZY | RTLD_NODELETE */
  void *library = libdl->open(name, lazy_and_kept | flags);
  return library ? (prof_stub_attach *)libdl->symbol(library, "prof_abi_attach") : 0;
}

/* The loader refuses the runtime once other libraries have used up its static thread-local storage.
 * A slower build, which needs none, lies beside it. */
PROF_STUB_FUNCTION prof_stub_attach *prof_stub_open_slower(const struct prof_stub_libdl *libdl,
                                                           const char *path) {
  volatile char name[4096]; /* volatile, so that the loops do not become calls */
  const char *rest = PROF_DYNAMIC_TLS_SUFFIX;
  unsigned size = 0;
  for (; *path && size < sizeof name - sizeof PROF_DYNAMIC_TLS_SUFFIX; path++) name[size++] = *path;
  do name[size++] = *rest;
  while (*rest++);
  return prof_stub_open(libdl, (const char *)(__UINTPTR_TYPE__)name, 0);
}

/* A runtime that is loaded already comes first, so that the program has only one. */
PROF_STUB_FUNCTION prof_stub_attach *prof_stub_load(const struct prof_stub_libdl *libdl,
                                                    const struct prof_stub_loader *loader,
                                                    const char *path, unsigned path_size) {
  enum { only_if_loaded = 4 }; /* RTLD_NOLOAD */
  prof_stub_attach *attach = 0;
  if (prof_stub_seems_loaded(loader))
    attach = prof_stub_open(libdl, PROF_ABI_SONAME, only_if_loaded);
  if (attach || !path_size) return attach;
  attach = prof_stub_open(libdl, path, 0);
  if (!attach) attach = prof_stub_open(libdl, PROF_ABI_SONAME, 0);
  if (!attach) attach = prof_stub_open_slower(libdl, path);
  if (!attach) attach = prof_stub_open(libdl, path, 0); /* so that dlerror tells of this one */
  return attach;
}

#define PROF_STUB_SET(text, literal) ((text).bytes = (literal), (text).size = sizeof(literal) - 1)

/* `cause` is the loader's message, or null for a program that has no loader. */
PROF_STUB_FUNCTION void prof_stub_say_once(const char *cause, const char *path,
                                           unsigned path_size) {
  struct prof_stub_text parts[5];
  const volatile char *end = cause;
  if (prof_stub_has_said) return;
  prof_stub_has_said = 1;
  if (cause) {
    while (*end) end++;
    PROF_STUB_SET(parts[0], "prof: cannot load ");
    parts[1].bytes = path;
    parts[1].size = path_size;
    PROF_STUB_SET(parts[2], ", so the program runs unprofiled; put " PROF_ABI_SONAME
                            " there or on LD_LIBRARY_PATH. The loader says: ");
    parts[3].bytes = cause;
    parts[3].size = (__SIZE_TYPE__)(end - cause);
    PROF_STUB_SET(parts[4], "\n");
  } else {
    PROF_STUB_SET(parts[0], "prof: this program cannot load the runtime, so it runs unprofiled; ");
    PROF_STUB_SET(parts[1], "it is static, so ");
    PROF_STUB_SET(parts[2], PROF_STUB_STATIC_ADVICE "\n");
  }
  prof_stub_writev(2, parts, cause ? 5 : 3);
}

/* `path` is where the runtime was when the program was compiled. If it is empty, the module has
 * no ranges: it joins a runtime that is there already, and otherwise does nothing. */
PROF_STUB_FUNCTION void prof_stub_start(struct prof_abi_link *module, unsigned flags,
                                        const char *path, unsigned path_size) {
  int saved_errno = *prof_stub_errno();
  prof_stub_attach *attach = prof_stub_linked_attach;
  const struct prof_stub_loader *loader = 0;
  const char *cause = 0;
  struct prof_stub_libdl libdl;
  if (!attach && prof_stub_find_libdl(&libdl, path_size != 0)) {
    loader = (const struct prof_stub_loader *)libdl.symbol(/* RTLD_DEFAULT */ 0, "_r_debug");
    if (loader) attach = prof_stub_load(&libdl, loader, path, path_size);
    if (!attach) cause = libdl.error();
  }
  if (attach)
    attach(module, PROF_ABI_VERSION, flags);
  else if (path_size)
    prof_stub_say_once(loader ? cause : 0, path, path_size);
  *prof_stub_errno() = saved_errno;
}

#endif
