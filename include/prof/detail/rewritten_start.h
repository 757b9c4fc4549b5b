/* Part of rewritten.h: the constructor that runs the stub. */
#ifndef PROF_REWRITTEN_START_H
#define PROF_REWRITTEN_START_H

#define PROF_STUB_FUNCTION PROF_REWRITTEN_RARE
#define PROF_STUB_STATIC_ADVICE "link it through profrewrite"
#include "stub.h"

/* The constructor attribute would warn that the priority is reserved, so this names the section. */
#define PROF_REWRITTEN_STRING(text) #text
#define PROF_REWRITTEN_SECTION(priority) __section__(".init_array." PROF_REWRITTEN_STRING(priority))

/* Every file of an executable or a library has this constructor. Only the first to run attaches,
 * and any later one that has flags to pass. */
#define PROF_REWRITTEN_CONSTRUCTOR(flags, call)                                                    \
  static __attribute__((__no_instrument_function__)) void prof_rewritten_start(void) {             \
    if ((flags) || prof_rewritten_link.gate == &prof_rewritten_closed_gate) call;                  \
  }                                                                                                \
  static __attribute__((__used__, PROF_REWRITTEN_SECTION(PROF_STUB_PRIORITY))) void (              \
      *prof_rewritten_constructor)(void) = prof_rewritten_start;

#define PROF_REWRITTEN_PATTERNS(text)                                                              \
  static __attribute__((__no_instrument_function__)) void prof_rewritten_list_patterns(void) {     \
    prof_rewritten_notify(PROF_ABI_PATTERNS, (__UINTPTR_TYPE__)(text));                            \
  }                                                                                                \
  static __attribute__((__used__, PROF_REWRITTEN_SECTION(PROF_PATTERNS_PRIORITY))) void (          \
      *prof_rewritten_patterns)(void) = prof_rewritten_list_patterns;

#define PROF_REWRITTEN_START(runtime, flags)                                                       \
  PROF_REWRITTEN_CONSTRUCTOR(                                                                      \
      flags, prof_stub_start(&prof_rewritten_link, flags, runtime, sizeof(runtime) - 1))
#define PROF_REWRITTEN_START_EXPLICIT(flags)                                                       \
  PROF_REWRITTEN_CONSTRUCTOR(flags, prof_abi_attach(&prof_rewritten_link, PROF_ABI_VERSION, flags))

/* For a file with no ranges, which must link and run with no runtime too. */
#define PROF_REWRITTEN_JOIN_EXPLICIT                                                               \
  PROF_REWRITTEN_CONSTRUCTOR(                                                                      \
      0, prof_stub_linked_attach                                                                   \
             ? prof_stub_linked_attach(&prof_rewritten_link, PROF_ABI_VERSION, 0)                  \
             : (void)0)

#endif
