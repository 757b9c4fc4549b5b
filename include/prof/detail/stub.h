/* The stub, which finds the runtime and attaches an executable or a shared library to it. This is
 * its one definition: rewritten code includes it, and the plugin copies it from its own bitcode. It
 * runs from a constructor and never from a range, since dlopen calls malloc and clears dlerror.
 *
 * It includes nothing, compiles as C89 and C++98, and is the same for every 64-bit processor. The
 * file that includes it first declares the ABI, and defines these:
 *
 *   PROF_STUB_FUNCTION       the storage class and attributes of each function
 *   PROF_STUB_STATIC_ADVICE  what the user must do to profile a static program
 *   PROF_STUB_FIND_LIBDL     optional: a function that fills in a prof_stub_libdl which is empty */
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

/* Weak references need no link flag. Before glibc 2.34, dlopen is there only with -ldl. */
#define PROF_STUB_WEAK(name) static __attribute__((__weakref__(name), __unused__))
PROF_STUB_WEAK("prof_abi_attach") prof_stub_attach prof_stub_linked_attach;
PROF_STUB_WEAK("dlopen") void *prof_stub_dlopen(const char *, int);
PROF_STUB_WEAK("dlsym") void *prof_stub_dlsym(void *, const char *);
PROF_STUB_WEAK("dlerror") char *prof_stub_dlerror(void);
#ifdef PROF_STUB_FIND_LIBDL
PROF_STUB_FUNCTION void PROF_STUB_FIND_LIBDL(struct prof_stub_libdl *libdl, int may_load);
#endif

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
PROF_STUB_FUNCTION void prof_stub_say_once(int has_dlopen, const char *cause, const char *path,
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
    if (has_dlopen)
      PROF_STUB_SET(parts[1], "it is static, so ");
    else
      PROF_STUB_SET(parts[1],
                    "it has no dlopen. Link it with -Wl,--no-as-needed -ldl, or if it is static, ");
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
  libdl.open = prof_stub_dlsym && prof_stub_dlerror ? prof_stub_dlopen : 0;
  libdl.symbol = prof_stub_dlsym;
  libdl.error = prof_stub_dlerror;
#ifdef PROF_STUB_FIND_LIBDL
  if (!attach && !libdl.open) PROF_STUB_FIND_LIBDL(&libdl, path_size != 0);
#endif
  if (!attach && libdl.open) {
    /* A static program has no symbols for dlsym to find. It must not load the runtime, which would
     * get a second libc and never hear of the exit. */
    loader = (const struct prof_stub_loader *)libdl.symbol(/* RTLD_DEFAULT */ 0, "_r_debug");
    if (loader) attach = prof_stub_load(&libdl, loader, path, path_size);
    if (!attach) cause = libdl.error();
  }
  if (attach)
    attach(module, PROF_ABI_VERSION, flags);
  else if (path_size)
    prof_stub_say_once(libdl.open != 0, loader ? cause : 0, path, path_size);
  *prof_stub_errno() = saved_errno;
}

#endif
