/* Has no OpenMP itself. It calls the library that it is linked with, or each one that it is given.
 */
#include <dlfcn.h>

#include "testing.h"

__attribute__((weak)) void in_parallel(void (*function)(void));

PROF static void work(void) {}
PROF static void phase(__typeof__(&in_parallel) run) { run(work); }

int main(int argc, char **argv) {
  if (in_parallel) phase(in_parallel);
  for (int i = 1; i < argc; i++) {
    void *library = dlopen(argv[i], RTLD_LAZY);
    REQUIRE(library);
    __typeof__(&in_parallel) run = (__typeof__(run))dlsym(library, "in_parallel");
    sleep_ms(1); /* so that a poll is due */
    REQUIRE(!dlsym(library, "absent"));
    phase(run);
    REQUIRE(dlerror());
  }
}
