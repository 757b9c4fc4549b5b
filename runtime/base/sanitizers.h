/* In a sanitized program, libc's functions check the memory that the runtime passes them. The
 * sanitizer has seen neither the runtime's stores nor its locks, so it would report errors that are
 * none. These turn the checks off and on again for the calling thread, and may nest. */
#ifndef PROF_BASE_SANITIZERS_H
#define PROF_BASE_SANITIZERS_H

#include "base/compiler.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__attribute__((weak)) void __msan_scoped_disable_interceptor_checks(void);
__attribute__((weak)) void __msan_scoped_enable_interceptor_checks(void);
__attribute__((weak)) void __msan_unpoison(const volatile void *bytes, size_t size);
__attribute__((weak)) void __tsan_init(void);
/* NOLINTEND(bugprone-reserved-identifier) */
__attribute__((weak)) void AnnotateIgnoreWritesBegin(const char *file, int line);
__attribute__((weak)) void AnnotateIgnoreWritesEnd(const char *file, int line);

/* For bytes that go to libc while the checks are on. */
static inline void sanitizers_mark_initialized(const void *bytes, size_t size) {
  if (__msan_unpoison) __msan_unpoison(bytes, size);
}

#ifdef PROF_SANITIZED
/* This copy of the runtime is itself under test. */
static inline void sanitizers_pause(void) {}
static inline void sanitizers_resume(void) {}
#else
static inline void sanitizers_pause(void) {
  if (__msan_scoped_disable_interceptor_checks) __msan_scoped_disable_interceptor_checks();
  if (AnnotateIgnoreWritesBegin) AnnotateIgnoreWritesBegin("", 0); /* and reads too */
}

static inline void sanitizers_resume(void) {
  if (__msan_scoped_enable_interceptor_checks) __msan_scoped_enable_interceptor_checks();
  if (AnnotateIgnoreWritesEnd) AnnotateIgnoreWritesEnd("", 0);
}
#endif

#endif
