// An end with no begin gives one warning, with its place, and changes nothing else.
// FLAGS: -O2
// EXPECT: 1 load
// TIME: 20 load
// STDERR: \Aprof: .*unmatched_end.c:14: the end of "laod" has no begin.*\n\nRanges
#include <prof/markers.h>

#include "testing.h"

int main(void) {
  may_begin("load");
  print("load", true);
  for (int i = 0; i < 3; i++) {
    print("laod", false);
  }
  sleep_ms(20);
  print("load", false);
  has_ended("load");
}
