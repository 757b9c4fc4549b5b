// Only a library is instrumented, and another thread loads it. The table outlives its dlclose.
// FLAGS: -O2 -pthread
// DSO: dlopen_dlclose.inc.c
// EXPECT: 2 module_work
// EXPECT: 2 module_init
// EXPECT: 2 module_fini
#include <dlfcn.h>
#include <pthread.h>

#include "testing.h"

static void *use_module(void *unused) {
  void *module = dlopen("./libdlopen_dlclose.so", RTLD_NOW);
  REQUIRE(module);
  printf("%d\n", ((int (*)(void))dlsym(module, "module_work"))());
  dlclose(module);
  return unused;
}

int main(void) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, use_module, NULL) == 0);
  pthread_join(thread, NULL);
  use_module(NULL);
}
