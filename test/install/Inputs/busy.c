/* Has no marks, and computes for long enough to be sampled. */
#include <time.h>

int main(void) {
  while (clock() < CLOCKS_PER_SEC / 4)
    for (volatile int i = 0; i < 5000000; i = i + 1) {}
}
