// Stands for a library that starts to use the GPU while it is being loaded.
#include <dlfcn.h>

#include "testing.h"

PROF __attribute__((constructor)) static void set_up(void) {
  void *library = dlopen("./liblazy_runtime.so", RTLD_NOW);
  REQUIRE(library);
  ((void (*)(void))dlsym(library, "launch_first_kernel"))();
}
