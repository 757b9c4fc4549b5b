#include "testing.h"

static double thread_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

NO_INLINE static void burn(void) {
  for (double end = thread_ms() + 100; thread_ms() < end;)
    for (volatile int i = 0; i < 5000000; i++) {}
}

PROF NO_INLINE static void phase(void) {
#pragma omp parallel num_threads(3)
  burn();
}

int main(void) { phase(); }
