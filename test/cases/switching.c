// A range counts if recording was on when it began, and no reset has come since.
// FLAGS: -O2 -lprofrt
// EXPECT: 1 ends_while_off
// EXPECT: 1 marker
// EXPECT: 2 plain
// TIME: 20 marker
// NOT: ^Note
#include <prof/markers.h>
#include <prof/prof.h>

#include "testing.h"

PROF static void plain(void) {}
PROF static void ends_while_off(void) { prof_disable(); }
PROF static void begins_while_off(void) { prof_enable(); }
PROF static void resets(void) { prof_reset(); }

int main(void) {
  plain();
  print("before reset", true);
  resets();
  print("before reset", false);

  plain();
  may_begin("marker");
  print("marker", true);
  ends_while_off();
  plain();
  print("marker", true);
  print("never recorded", true);
  begins_while_off();
  print("never recorded", false);
  print("marker", false);
  sleep_ms(20);
  plain();
  prof_disable();
  print("marker", false);
  has_ended("marker");
  sleep_ms(200);
}
