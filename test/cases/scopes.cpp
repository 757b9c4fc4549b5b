// A scope ends at the end of its block, by an exception too, and its label may be overwritten.
// FLAGS: -O2 -lprofrt -Wall -Wextra -Wshadow -Werror
// EXPECT: 3 round
// EXPECT: 3 item 7
// EXPECT: 1 work
// TIME: 30 round
// NOT: ^Note
#include <prof/prof.h>

#include "testing.h"

PROF static void work() {
  for (int i = 0; i < 3; i++) {
    char label[] = "item 7";
    PROF_SCOPE("round");
    PROF_SCOPE(label);
    label[0] = '\0';
    sleep_ms(10);
    if (i == 2) throw i;
  }
}

int main() {
  try {
    may_begin("round");
    work();
  } catch (int) {
    has_ended("round");
    sleep_ms(200);
  }
}
