// The calls of const and pure functions are neither merged nor dropped.
// FLAGS: -O2
// EXPECT: 11 square
// EXPECT: 2 peek
#include "testing.h"

__attribute__((const)) int square(int n);
static int value = 3;

static int sum_of_squares(void) {
  int sum = 0;
  for (int i = 0; i < 10; i++) sum += square(4);
  return sum;
}

PROF NO_INLINE int square(int n) { return n * n; }
PROF NO_INLINE __attribute__((pure)) static int peek(void) { return value; }

int main(void) {
  (void)square(2);
  printf("%d %d\n", sum_of_squares(), peek() + peek());
}
