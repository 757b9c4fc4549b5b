/* A noisy neighbour: bursts of work that take the core and empty its caches, until it is killed. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_PASSES = 40, LONGEST_REST_US = 30000 };

char memory[8 << 20];

int main(void) {
  for (;;) {
    for (long pass = random() % MOST_PASSES; pass >= 0; pass--) {
      memset(memory, (int)pass, sizeof memory);
      __asm__ volatile("" : : : "memory");
    }
    usleep((useconds_t)(random() % LONGEST_REST_US));
  }
}
