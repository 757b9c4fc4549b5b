// The switch follows the API, else PROF_ENABLE, else default=off.
// RUN: %clang %plugin %arg-default=off %s -o %t %link
// RUN: %t 2>&1 | count 0
// RUN: env PROF_ENABLE=1 %t 2>&1 | %labels | grep -Fx 'first|marker|second'
// RUN: %t enable 2>&1 | %labels | grep -Fx second
// RUN: %clang %plugin %s -o %t %link
// RUN: env PROF_ENABLE=0 %t 2>&1 | count 0
// RUN: env PROF_ENABLE=0 %t enable 2>&1 | %labels | grep -Fx second
#include <prof/markers.h>
#include <prof/prof.h>

PROF_FUNCTION static void first(void) {}
PROF_FUNCTION static void second(void) {}

int main(int argc, char **argv) {
  (void)argv;
  first();
  print("marker", true);
  if (argc > 1) prof_enable();
  print("marker", false);
  second();
}
