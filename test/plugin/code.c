// What the plugin leaves in an object, and what it leaves alone.
// RUN: %clang -O2 -c %s -o %t.plain.o -DPROF_DISABLE
// RUN: %clang -O2 -c %s -o %t.o -DPROF_DISABLE %plugin && cmp %t.o %t.plain.o
//
// RUN: %clang -O2 -S -emit-llvm %s -o - %plugin | FileCheck %s --implicit-check-not=@inlined_away
// CHECK: @llvm.global.annotations = {{.*}}[1 x {{.*}}@kept
//
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: for flags in -save-temps '-O2 -fembed-bitcode' '-O2 -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu'; do \
// RUN:   %clang $flags -c %s %plugin %arg-count=kept -Werror 2>&1 | count 0 && %clang code.o && \
// RUN:   PROF_OUTPUT=run.json ./a.out 2>&1 | grep '^inlined_away  *1 ' && grep '"kept"' run.json || exit; \
// RUN: done
// RUN: printf '#include <stdbool.h>\nvoid print(const char *, bool);\nvoid f(void) { print("a", true); }' > own.c
// RUN: %clang -std=c17 -save-temps -c own.c %plugin 2>&1 | grep 'own.c:3:.*preprocessing has made a number'
//
// RUN: %clang %plugin -fsanitize=address,undefined %s -o %t && %t 2>&1 | grep '^inlined_away  *1 '
// RUN: %clang %plugin -fcf-protection -fstack-protector-all %s -o %t && %t 2>&1 | grep '^inlined'
#include <prof/markers.h>

PROF_FUNCTION static int inlined_away(void) { return 0; }
__attribute__((annotate("another tool's"))) int kept(void) { return 0; }

int main(void) { return inlined_away() + kept(); }
