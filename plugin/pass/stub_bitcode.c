/* The build compiles this to bitcode with each Clang, and embeds it in that Clang's plugin.
 * Stub.cpp copies the body of one function, so all the others must be inlined into it. */
#include "prof/abi.h"

#define PROF_STUB_FUNCTION static inline __attribute__((always_inline))
#define PROF_STUB_STATIC_ADVICE                                                                    \
  "compile with -fplugin-arg-profrewrite-link=explicit and link with -lprofrt"
#include "prof/detail/stub.h"

void start(struct prof_abi_link *module, unsigned flags, const char *path, unsigned path_size) {
  prof_stub_start(module, flags, path, path_size);
}
