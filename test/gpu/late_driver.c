// The driver is loaded inside a range, whose end must notice, and leave dlerror as it was.
// FLAGS: -O2
// DSO: lazy_runtime.inc.c
// DSO-FLAGS: -lcuda
// EXPECT: 100000 warm_up
// EXPECT: 1 first_call
// TIME: 20 first_call
#include <dlfcn.h>
#include <string.h>

#include "testing.h"

PROF static void warm_up(void) { __asm__ volatile(""); }

PROF static void first_call(void) {
  void *library = dlopen("./liblazy_runtime.so", RTLD_NOW | RTLD_LOCAL);
  REQUIRE(library);
  ((void (*)(void))dlsym(library, "launch_first_kernel"))();
  REQUIRE(!dlsym(library, "absent"));
}

int main(void) {
  for (int i = 0; i < 100000; i++) warm_up();
  may_begin("first_call");
  first_call();
  has_ended("first_call");
  const char *error = dlerror();
  REQUIRE(error && strstr(error, "absent"));
}
