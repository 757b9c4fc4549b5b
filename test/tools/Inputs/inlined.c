// A chain of inlined calls, a function with a cold part and an alias, and a clone.
#include <stdlib.h>

volatile int sink;

static inline __attribute__((always_inline)) void inner(int value) { sink = value * 3; }

static inline __attribute__((always_inline)) void middle(int value) {
  inner(value);
  sink = 1;
}

static __attribute__((noinline)) void cloned(int value, int constant) { sink = value + constant; }

// NOLINTNEXTLINE(bugprone-reserved-identifier)
__attribute__((noinline)) void __internal_outer(int value) {
  middle(value);
  if (value == 99) abort();
  cloned(value, 7);
}
void outer(int value) __attribute__((alias("__internal_outer")));

int main(int argc, char **argv) {
  (void)argv;
  outer(argc);
  return 0;
}
