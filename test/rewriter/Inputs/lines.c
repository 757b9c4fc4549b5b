#include <stdbool.h>
#include <stdio.h>

void print(const char *label, bool begin);

__attribute__((annotate("prof"))) // on a line of its own
void step(void) {
  int unused;   // NOLINT: the test wants it reported
  print("part", //
        true);
  printf("at %s:%d\n", __FILE__, __LINE__);
  print("part", false);
}

int main(void) { step(); }
