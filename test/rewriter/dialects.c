/* Rewritten code adds no warning, in any dialect, and keeps gcc's extensions working.
 * RUN: for flags in '-std=c89' '-std=c11 -O2' '-x c++ -std=c++11 -O2' '-x c++ -std=c++20'; do \
 * RUN:   profrewrite gcc $flags -fno-exceptions -Wall -Wextra -Wshadow -Wconversion -Wcast-qual \
 * RUN:     -pedantic -Werror %s -o %t 2>&1 | count 0 && %t 2>&1 | FileCheck %s || exit; \
 * RUN: done
 * CHECK: Label
 * CHECK-NEXT: by_pragma 1
 * CHECK-NEXT: jumps 1
 * CHECK-NEXT: after_declarator 1
 * CHECK-NEXT: with_local_label 1
 * CHECK-NEXT: before exit 1
 * CHECK: Note: left without an end{{.*}}: jumps
 * CHECK-NOT: Note
 */
#include <setjmp.h>
#include <stdlib.h>

static jmp_buf back;

static __attribute__((noinline, annotate("prof"))) void jumps(void) { longjmp(back, 1); }

#pragma clang attribute push(__attribute__((annotate("prof"))), apply_to = function)
static void by_pragma(void) {
  if (setjmp(back) == 0) jumps();
}
#pragma clang attribute pop

static int after_declarator(void) __attribute__((annotate("prof"))) { return 0; }

__extension__ __attribute__((annotate("prof"))) static void with_local_label(void) {
  __label__ done;
  goto done;
done:;
}

/* It runs before exit does, and so is not cut short by it. */
__attribute__((annotate("prof:before exit"))) static int status(void) { return 0; }

int main(void) {
  by_pragma();
  after_declarator();
  with_local_label();
  exit(status());
}
