#include <prof/prof.h>
#include <stdlib.h>
#include <string.h>

#include "burn.h"

static inline __attribute__((always_inline)) void inlined(void) { BURN(200); }
NO_INLINE void unmarked(void) { inlined(); }
NO_INLINE void helper(void) { BURN(100); }
NO_INLINE void unwanted(void) { BURN(100); }
NO_INLINE PROF void nap(void) { sleep_ms(200); }

static inline __attribute__((always_inline)) void stage(void) {
  prof_begin("phase");
  helper();
  prof_end("phase");
}

NO_INLINE PROF void solve(void) {
  unmarked();
  stage();
}

NO_INLINE void driver(void) {
  solve();
  nap();
}

int main(int count, char **arguments) {
  const char *mode = count > 1 ? arguments[1] : "";
  if (strcmp(mode, "switches") == 0) {
    unwanted();
    prof_reset();
    prof_disable();
    unwanted();
    prof_enable();
  }
  for (int step = 0; strcmp(mode, "steps") == 0 && step < 3; step++, prof_step())
    step == 1 ? helper() : unwanted();
  if (strcmp(mode, "steps") != 0) driver();
  if (strcmp(mode, "crash") == 0) abort();
}
