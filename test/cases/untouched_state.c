// errno, dlerror, the signal mask and the floating-point flags survive every path of the runtime.
// FLAGS: -O2 -pthread -lprofrt -lm
// EXPECT: 2000 probe
// EXPECT: 2 text
// EXPECT: 2 span
// STDERR: ^prof: prof_end\("never begun"\)
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <prof/prof.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "testing.h"

enum { ENTERING = 1234, LEAVING = 4321 };

PROF NO_INLINE static void probe(void) {
  REQUIRE(errno == ENTERING);
  errno = LEAVING;
}

static void *check(void *stream) {
  sigset_t before = {0}, after = {0};
  pthread_sigmask(SIG_SETMASK, NULL, &before);
  REQUIRE(dlopen("libresolv.so.2", RTLD_NOW) && !dlopen("libabsent.so", RTLD_NOW));
  feclearexcept(FE_ALL_EXCEPT);
  for (int i = 0; i < 1000; i++) {
    if (i % 100 == 0) sleep_ms(1);
    errno = ENTERING;
    probe();
    REQUIRE(errno == LEAVING);
  }
  prof_begin("text");
  prof_end("text");
  prof_end("never begun");
  prof_span_end(prof_span_begin("span"));
  prof_print(stream, NULL, 3);
  REQUIRE(errno == LEAVING && !fetestexcept(FE_ALL_EXCEPT) && strstr(dlerror(), "libabsent.so"));
  pthread_sigmask(SIG_SETMASK, NULL, &after);
  REQUIRE(memcmp(&before, &after, sizeof before) == 0);
  return NULL;
}

int main(void) {
  REQUIRE(errno == 0 && !dlerror());
  FILE *stream = fopen("/dev/null", "w");
  pthread_t thread;
  check(stream);
  REQUIRE(pthread_create(&thread, NULL, check, stream) == 0);
  pthread_join(thread, NULL);
}
