/* Part of rewritten.h: the constructor that attaches a file to the runtime. It looks for one as the
 * plugin's stub does, and never from a range, since dlopen calls malloc and clears dlerror. */
#ifndef PROF_REWRITTEN_START_H
#define PROF_REWRITTEN_START_H

typedef void prof_rewritten_attach(struct prof_abi_link *, __UINT32_TYPE__, __UINT32_TYPE__);

#ifdef __cplusplus
extern "C" {
#endif
/* Under names of their own, since the program may declare these too, or define others. */
extern int *prof_rewritten_errno(void) __asm__("__errno_location");
extern long prof_rewritten_write(int, const void *, __SIZE_TYPE__) __asm__("__write");
/* Exported, so that the libraries of one program share it. The plugin's code does too. */
__attribute__((__weak__, __visibility__("default"))) int
    prof_rewritten_has_said __asm__("__prof_runtime_is_missing") = 0;
#ifdef __cplusplus
}
#endif

#define PROF_REWRITTEN_WEAK(name) static __attribute__((__weakref__(name), __unused__))
PROF_REWRITTEN_WEAK("prof_abi_attach") prof_rewritten_attach prof_rewritten_linked_attach;
PROF_REWRITTEN_WEAK("dlopen") void *prof_rewritten_dlopen(const char *, int);
PROF_REWRITTEN_WEAK("dlsym") void *prof_rewritten_dlsym(void *, const char *);
PROF_REWRITTEN_WEAK("dlerror") char *prof_rewritten_dlerror(void);
/* Only a static glibc has this. Its dlopen would give the runtime a second libc, and no exit. */
PROF_REWRITTEN_WEAK("__libc_setup_tls") void prof_rewritten_only_if_static(void);

PROF_REWRITTEN_RARE prof_rewritten_attach *prof_rewritten_load(const char *path) {
  enum { lazy_and_kept = 0x1001, only_if_loaded = 4 }; /* RTLD_LAZY, _NODELETE and _NOLOAD */
  void *library = prof_rewritten_dlopen(PROF_ABI_SONAME, lazy_and_kept | only_if_loaded);
  if (!library) library = prof_rewritten_dlopen(path, lazy_and_kept);
  if (!library) library = prof_rewritten_dlopen(PROF_ABI_SONAME, lazy_and_kept);
  if (library) library = prof_rewritten_dlsym(library, "prof_abi_attach");
  if (!library) prof_rewritten_dlerror();
  return (prof_rewritten_attach *)library;
}

PROF_REWRITTEN_RARE void prof_rewritten_say_once(const char *message) {
  if (prof_rewritten_has_said) return;
  prof_rewritten_has_said = 1;
  prof_rewritten_write(2, message,
                       (__SIZE_TYPE__)(prof_rewritten_next_string(message) - message - 1));
}

PROF_REWRITTEN_RARE void prof_rewritten_find_and_attach(const char *path, const char *if_missing,
                                                        unsigned flags) {
  int saved_errno = *prof_rewritten_errno();
  int can_load = prof_rewritten_dlopen && !prof_rewritten_only_if_static;
  prof_rewritten_attach *attach = prof_rewritten_linked_attach;
  if (!attach && can_load) attach = prof_rewritten_load(path);
  if (attach)
    attach(&prof_rewritten_link, PROF_ABI_VERSION, flags);
  else
    prof_rewritten_say_once(can_load ? if_missing
                                     : "prof: this program cannot load the runtime, so it runs "
                                       "unprofiled; link it through profrewrite\n");
  *prof_rewritten_errno() = saved_errno;
}

/* After the sanitizers' constructors, and before any that a program may declare. The constructor
 * attribute would warn of that priority. Of a module's files only the first attaches, and those
 * with a flag to give. */
#define PROF_REWRITTEN_CONSTRUCTOR(flags, call)                                                    \
  static __attribute__((__no_instrument_function__)) void prof_rewritten_start(void) {             \
    if ((flags) || prof_rewritten_link.gate == &prof_rewritten_closed_gate) call;                  \
  }                                                                                                \
  static __attribute__((__used__, __section__(".init_array.00100"))) void (                        \
      *prof_rewritten_constructor)(void) = prof_rewritten_start;

#define PROF_REWRITTEN_START(runtime, flags)                                                       \
  PROF_REWRITTEN_CONSTRUCTOR(flags,                                                                \
                             prof_rewritten_find_and_attach(                                       \
                                 runtime,                                                          \
                                 "prof: cannot load " runtime ", so the program runs unprofiled; " \
                                 "put " PROF_ABI_SONAME " there or on LD_LIBRARY_PATH\n",          \
                                 flags))
#define PROF_REWRITTEN_START_EXPLICIT(flags)                                                       \
  PROF_REWRITTEN_CONSTRUCTOR(flags, prof_abi_attach(&prof_rewritten_link, PROF_ABI_VERSION, flags))

#endif
