// The layout of the table: widths by display width, escapes, and labels that are never cut.
// RUN: %clang %s -o %t %link && %t 2> %t.out
// RUN: FileCheck %s --strict-whitespace --match-full-lines < %t.out
// RUN: %t long 2>&1 | grep -E '^x{20000}[ ]+1 '
// RUN: %t short 2>&1 | head -n 3 | diff - %S/Inputs/heading.txt
#include <prof/prof.h>
#include <string.h>

static void once(const char *label) {
  prof_begin(label);
  prof_end(label);
}

int main(int argc, char **argv) {
  static char very_long[20001];
  if (argc > 1) {
    once(strcmp(argv[1], "long") == 0 ? memset(very_long, 'x', sizeof very_long - 1) : "short");
    return 0;
  }
  // CHECK:Label                    Count     Total      Mean       Min       Max
  // CHECK-NEXT:twenty columns wide!         1{{( +[0-9.]+[num]?s)+}}
  once("twenty columns wide!");
  // CHECK-NEXT:計算                         1{{.*}}
  once("計算");
  // CHECK-NEXT:e{{..}}té                          1{{.*}}
  once("e\xcc\x81té");
  // CHECK-NEXT:a\tb\n\x1b[0m                1{{.*}}
  once("a\tb\n\x1b[0m");
  // CHECK-NEXT:\xff\xc2\x9b                 1{{.*}}
  once("\xff\xc2\x9b");
  // CHECK-NEXT:100%s                        1{{.*}}
  once("100%s");
}
