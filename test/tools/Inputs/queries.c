/* Makes as many calls as its argument says. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((annotate("prof"))) static void query(void) { usleep(1); }

int main(int argc, char **argv) {
  for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left; left--) query();
  puts("queried");
}
