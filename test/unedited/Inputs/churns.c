/* Spends a fifth of a second of processor time in malloc and free. */
#include <stdlib.h>
#include <time.h>

int main(void) {
  while (clock() < CLOCKS_PER_SEC / 5)
    for (int i = 0; i < 10000; i++) {
      void *volatile block = malloc(100);
      free(block);
    }
  return 0;
}
