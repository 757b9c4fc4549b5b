// The header is strict C99 and C++11. Compiled away, it needs no library and evaluates no argument.
// Off or compiled away, the loop runs once.
// RUN: %clang -std=c99 %strict -DPROF_DISABLE && env PROF_HW_METRICS=1 %t
// RUN: %clangxx -std=c++11 -xc++ %strict -DPROF_DISABLE && env PROF_HW_METRICS=1 %t
// RUN: %clang -std=c99 %strict %link && env PROF_HW_METRICS=0 %t
// RUN: %clangxx -std=c++11 -xc++ %strict %link && env PROF_HW_METRICS=0 %t
#include <prof/hw.h>

static int evaluations;

static const char *label(void) {
  evaluations++;
  return "work";
}

int main(void) {
  int passes = 0;
  if (prof_hw_enabled() || prof_hw_init(label(), NULL) != ECANCELED) return 1;
  do {
    prof_hw_begin_pass();
    passes++;
    prof_hw_end_pass();
  } while (!prof_hw_all_passes_submitted());
  prof_hw_finalize(stdout);
#ifdef PROF_DISABLE
  if (evaluations) return 1;
#endif
  return passes != 1;
}
