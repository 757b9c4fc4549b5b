// prof_save_label saves one label, with its tags, in each format.
// REQUIRES: prof
// RUN: rm -rf %t && mkdir %t && cd %t && %clang %s -o app %link && ./app && test ! -e never.json
// RUN: jq -c '[.ranges[].label], [.threads[].ranges[].range] | sort' one.json | FileCheck %s
// CHECK: ["solve","solve [big]"]
// CHECK-NEXT: [0,1]
//
// Each file is a snapshot of its own, with the clock calibrated anew, so their times may differ.
// RUN: prof report one.json | FileCheck %s --check-prefix=TEXT
// RUN: FileCheck %s --check-prefix=TEXT < one.txt
// TEXT: solve 2
// TEXT-NEXT: solve [big] 1
// TEXT: Counter items:
// TEXT: solve 2 2
// TEXT-NEXT: solve [big] 1 1
// TEXT-NOT: no range
// TEXT: Note: the profile is cut to what matches solve
// RUN: grep -c '^solve' one_timing.csv | grep -x 2 && not grep unwanted one*
// RUN: grep unwanted all.json
// RUN: not prof report --report tree one.json 2>&1 | grep 'no call tree'
// RUN: not prof report --callers solve one.json 2>&1 | grep 'no call tree'
// RUN: not prof export --format folded one.json 2>&1 | grep 'no call tree'
#include <errno.h>
#include <prof/prof.h>

#include "testing.h"

int main(void) {
  PROF_SCOPE("unwanted");
  prof_count("items", 100);
  for (int i = 0; i < 3; i++) {
    PROF_SCOPE("solve");
    prof_count("items", 1);
    if (i == 2) prof_tag("big");
    PROF_SCOPE("unwanted inside");
  }
  const char *names[] = {"one.json", "one.txt", "one.csv", "one.html"};
  for (int i = 0; i < 4; i++) REQUIRE(prof_save_label(names[i], "solve") == 0);
  REQUIRE(prof_save_label("never.json", "solv") == ENOENT);
  REQUIRE(prof_save_label("all.json", NULL) == 0);
}
