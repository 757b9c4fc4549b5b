// An end with no begin gives one warning, with its place, and changes nothing else.
// FLAGS: -O2
// EXPECT: 1 load
// TIME: 20 2000 load
// STDERR: \Aprof: .*unmatched_end.c:13: the end of "laod" has no begin.*\n\nRanges
#include <prof/markers.h>

#include "testing.h"

int main(void) {
  print("load", true);
  for (int i = 0; i < 3; i++) {
    print("laod", false);
  }
  sleep_ms(20);
  print("load", false);
}
