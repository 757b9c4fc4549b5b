// A library is loaded and closed, and then the driver is loaded by a constructor, which holds the
// loader's lock. Its range must still notice the driver, and wait.
// FLAGS: -O2
// DSO: eager_runtime.inc.c
// DSO: lazy_runtime.inc.c
// DSO-FLAGS: -Wl,--as-needed -lcuda
// EXPECT: 3 warm_up
// EXPECT: 1 set_up
// TIME: 20 set_up
#include <dlfcn.h>

#include "testing.h"

PROF static void warm_up(void) { sleep_ms(1); }

int main(void) {
  for (int i = 0; i < 3; i++) {
    void *library = dlopen("libresolv.so.2", RTLD_NOW);
    warm_up();
    REQUIRE(library && dlclose(library) == 0);
  }
  may_begin("set_up");
  REQUIRE(dlopen("./libeager_runtime.so", RTLD_NOW));
  has_ended("set_up");
}
