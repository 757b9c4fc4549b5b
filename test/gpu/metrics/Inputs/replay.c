/* The replay loop, twice, with no CUDA call of its own unless it is built with -DWITH_DEVICE. It
 * prints what each call returned, and fails if one disturbed the program. */
#include <dlfcn.h>
#include <fenv.h>
#include <locale.h>
#include <string.h>

#include <prof/hw.h>
#include <prof/prof.h>

#include "testing.h"
#ifdef WITH_DEVICE
#include "device.h"
#endif

static const char *name_of(int error) { return error ? strerrorname_np(error) : "ok"; }

static void measure(void) {
  REQUIRE(!dlopen("/no/such/library.so", RTLD_NOW));
  feclearexcept(FE_ALL_EXCEPT);
  errno = EDOM;

  int passes = 0, began = prof_hw_enabled() ? prof_hw_init("work", NULL) : ECANCELED;
  do {
    prof_hw_begin_pass();
    passes++;
    prof_hw_end_pass();
  } while (!prof_hw_all_passes_submitted());
  int ended = prof_hw_finalize(NULL);

  REQUIRE(errno == EDOM && !fetestexcept(FE_ALL_EXCEPT));
  const char *pending = dlerror();
  REQUIRE(pending && strstr(pending, "/no/such/library.so"));
  fprintf(stderr, "init=%s passes=%d finalize=%s\n", name_of(began), passes, name_of(ended));
}

int main(void) {
  setlocale(LC_NUMERIC, "");
#ifdef WITH_DEVICE
  use_device(1);
#endif
  for (int i = 0; i < 2; i++) {
    prof_begin("timed");
    measure();
    prof_end("timed");
  }
  fprintf(stderr, "point=%s\n", localeconv()->decimal_point);
  return 0;
}
