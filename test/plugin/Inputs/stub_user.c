/* A program that would notice a careless stub. The tests of the plugin and the rewriter share it.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>

/* These are not libc's, and the stub must not call them. They are hidden from the runtime. */
static int calls;
__attribute__((visibility("hidden"))) int write(void) { return ++calls; }
#ifndef IS_STATIC /* libc's own would clash */
// NOLINTNEXTLINE(clang-diagnostic-incompatible-library-redeclaration)
__attribute__((visibility("hidden"))) int strstr(void) { return ++calls; }
#endif

__attribute__((annotate("prof"))) static void work(void) {}

/* The stub comes before this, whichever compiler made it. */
__attribute__((annotate("prof"))) static void early(void) {}
__attribute__((used, section(".init_array.00003"))) static void (*constructor)(void) = early;

int main(void) {
  printf("errno=%d calls=%d\n", errno, calls);
#ifdef USES_DLOPEN
  if (dlerror()) puts("dlerror is set");
  if (dlopen("libabsent.so", RTLD_NOW) || !dlerror()) puts("dlopen is broken");
#endif
  fflush(stdout);
  work();
  return 0;
}
