/* What the profrewrite command puts into a program, for compilers that cannot load the plugin. It
 * does through macros what the plugin's pass does, and is not to be used directly.
 *
 * It comes before the program's first line. So it includes nothing of libc, whose feature macros
 * the program may be about to set, and it compiles as C89 and C++98. */
#if !defined(PROF_REWRITTEN_H) && !defined(__ASSEMBLER__)
#define PROF_REWRITTEN_H
#pragma GCC system_header

#ifdef __CUDA_ARCH__
/* Device code stays as it was. */
#define PROF_REWRITTEN_RANGE(...)
#define PROF_REWRITTEN_INSTANCE(...)
#define PROF_REWRITTEN_TALLY(...)
#define PROF_REWRITTEN_TALLY_INSTANCE(...)
#define PROF_REWRITTEN_COUNTED(...)
#define PROF_REWRITTEN_LAUNCH(...) __VA_ARGS__
#define PROF_REWRITTEN_AROUND_CALL(...)
#define PROF_REWRITTEN_CALLED
#define PROF_REWRITTEN_ARGUMENT
#define PROF_REWRITTEN_ARGUMENT_COPY
#define PROF_REWRITTEN_EVALUATED
#define PROF_REWRITTEN_PATTERNS(text)
#define PROF_REWRITTEN_MAIN
#define PROF_REWRITTEN_KEEP_INLINED
#define PROF_REWRITTEN_CAUGHT
#define PROF_REWRITTEN_UNSEEN(pragma)
#define PROF_REWRITTEN_START(runtime, flags)
#define PROF_REWRITTEN_START_EXPLICIT(flags)
#define PROF_REWRITTEN_JOIN_EXPLICIT
#define PROF_REWRITTEN_MARKER PROF_REWRITTEN_CALL
#define PROF_REWRITTEN_SETJMP PROF_REWRITTEN_CALL
#define PROF_REWRITTEN_LONGJMP PROF_REWRITTEN_CALL
#define PROF_REWRITTEN_EXIT PROF_REWRITTEN_CALL
#define PROF_REWRITTEN_ERR PROF_REWRITTEN_CALL
#define PROF_REWRITTEN_DUP PROF_REWRITTEN_CALL
#define PROF_REWRITTEN_FREOPEN PROF_REWRITTEN_CALL
#define PROF_REWRITTEN_SIGNAL PROF_REWRITTEN_CALL
#define PROF_REWRITTEN_SIGACTION PROF_REWRITTEN_CALL
#define PROF_REWRITTEN_CAPTURE PROF_REWRITTEN_CALL
#define PROF_REWRITTEN_END_CAPTURE PROF_REWRITTEN_CALL
#define PROF_REWRITTEN_HOST_FUNCTION PROF_REWRITTEN_CALL
#define PROF_REWRITTEN_CALL(function, ...) function(__VA_ARGS__)
#else

/* The build makes this from <prof/abi.h>, with the compiler's names for <stdint.h>'s types. */
#include "bare_abi.h"

/* gcc rejects inlining that it cannot do, as into a function for another processor. The launcher
 * then tries again with PROF_REWRITTEN_UNFORCED, so no function here may rely on being inlined. */
#ifdef PROF_REWRITTEN_UNFORCED
#define PROF_REWRITTEN_FORCED
#else
#define PROF_REWRITTEN_FORCED __attribute__((__always_inline__))
#endif

#ifdef __NO_INLINE__
#define PROF_REWRITTEN_KEEP_INLINED
#else
#define PROF_REWRITTEN_KEEP_INLINED PROF_REWRITTEN_FORCED
#endif

#define PROF_REWRITTEN_INLINE                                                                      \
  static __inline__ PROF_REWRITTEN_FORCED __attribute__((__no_instrument_function__, __unused__))
#define PROF_REWRITTEN_RARE                                                                        \
  static __inline__ __attribute__((__cold__, __no_instrument_function__, __unused__))
#define PROF_REWRITTEN_SHARED __attribute__((__weak__, __visibility__("hidden")))

#ifdef __cplusplus
extern "C" {
#endif
/* One of each for an executable or a shared library. */
PROF_REWRITTEN_SHARED __UINT32_TYPE__ prof_rewritten_closed_gate = 0;
PROF_REWRITTEN_SHARED struct prof_abi_link prof_rewritten_link = {
    &prof_rewritten_closed_gate, 0, 0, 0, 0, 0};
#ifdef __cplusplus
}
#endif

PROF_REWRITTEN_INLINE __UINT32_TYPE__ prof_rewritten_gate(void) {
  return __atomic_load_n(prof_rewritten_link.gate, __ATOMIC_RELAXED);
}

#include "rewritten_events.h"
#include "rewritten_ranges.h"
#include "rewritten_start.h"
#include "rewritten_tally.h"

/* This one builds on the others. */
#include "rewritten_calls.h"

/* The rewriter puts this in conditional code that Clang's preprocessor skipped. If the real
 * compiler does not skip it, the pragma opens a file, which tells the launcher so. */
#define PROF_REWRITTEN_UNSEEN(pragma) _Pragma(pragma)

#endif
#endif
