// The API works with gcc and no plugin, as C99 and C++11, and compiles away.
// RUN: gcc -std=c99 -pedantic -Wall -Wextra -Werror %s -o %t %link && %t 2>&1 | FileCheck %s
// RUN: g++ -std=c++11 -pedantic -Wall -Wextra -Werror -x c++ %s -o %t %link
// RUN: %t 2>&1 | FileCheck %s
// RUN: %clang -std=c99 -pedantic -Wall -Wextra -Werror -fsyntax-only %s
// RUN: gcc -static %s -o %t -lprofrt && %t 2>&1 | FileCheck %s
// RUN: gcc -std=c99 -Wall -Wextra -Werror -DPROF_DISABLE %s -o %t && %t 2>&1 | count 0
// RUN: %clangxx -Wall -Wextra -Werror -DPROF_DISABLE -x c++ %s -o %t && %t 2>&1 | count 0
#include <prof/prof.h>

int main(void) {
  char buffer[] = "item 0";
  setvbuf(stdout, NULL, _IONBF, 0);
  // CHECK: prof: prof_begin was given a null label
  prof_begin(NULL);
  prof_begin("outer");
  for (int i = 0; i < 4; i++) {
    buffer[5] = (char)('0' + i % 2);
    prof_begin(buffer);
    prof_end(buffer);
  }
  prof_span span = prof_span_begin("span");
  prof_span_end(span);
  prof_set_cycle_callback(NULL, buffer);
  prof_step();
  prof_disable();
  prof_count(buffer, 1);
  prof_tag("%s", buffer);
  prof_tag("none");
  prof_enable();

  // CHECK: Label
  // CHECK-NEXT: item 1 2
  // CHECK-EMPTY:
  prof_print(stdout, "item 1", 0);
  // CHECK-NEXT: Ranges:
  // CHECK: outer 1
  // CHECK-NEXT: item 0 2
  // CHECK: For each of 2 iterations:
  // CHECK: Note: still open, and timed until now: outer
  prof_print(stdout, NULL, 2);
  // CHECK-NEXT: prof: prof_print: no range "outre" has been recorded; did you mean "outer"?
  for (int i = 0; i < 3; i++) prof_print(stdout, "outre", 0);
  // CHECK-NEXT: prof: prof_save_label: no range "absent" has been recorded; NULL
  prof_save_label("never.json", "absent");
  prof_end("outer");

  // CHECK: Label
  // CHECK-NEXT: scope 1 {{.*}}
  // CHECK-NOT: {{.}}
  prof_reset();
  PROF_SCOPE("scope");
  return 0;
}
