// Every way to link gives the table, and a program with no runtime says so once and runs on.
// RUN: %clang %plugin %s -o %t -fuse-ld=gold -Wl,--gc-sections && %t 2>&1 | FileCheck %s
// RUN: %clang %plugin %s -o %t -fuse-ld=lld -O2 -flto && %t 2>&1 | FileCheck %s
// RUN: %clang %plugin %s -o %t -fno-pie -no-pie && %t 2>&1 | FileCheck %s
// RUN: %clang %plugin %arg-link=explicit %s -o %t %link && %t 2>&1 | FileCheck %s
// RUN: %clang %plugin %arg-link=explicit %s -o %t -static -lprofrt 2>&1 | count 0
// RUN: %t 2>&1 | FileCheck %s
// CHECK: ran
// CHECK-EMPTY:
// CHECK-NEXT: Ranges:
// CHECK: work 1
//
// RUN: %clang %plugin %arg-link=explicit -c %s -o %t.o && not grep -e libprofrt -e dlopen %t.o
//
// RUN: %clang %plugin %s -o %t -static 2> %t.warnings && %t 2>&1 | FileCheck %s --check-prefix=STATIC
// STATIC: prof: {{.*}}link=explicit
// STATIC-NEXT: ran
//
// RUN: rm -rf %t.lib && mkdir %t.lib && cp %build/lib/libprofrewrite.so %t.lib
// RUN: not %clang -fplugin=%t.lib/libprofrewrite.so %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NO-PLUGIN -DVERSION=%version
// NO-PLUGIN: error: profrewrite: there is no plugin for Clang [[VERSION]] {{.*}}libclang-[[VERSION]]-dev {{.*}} tools/dev build
//
// RUN: cp %build/lib/libprofrewrite-%version.so %t.lib
// RUN: %clang -fplugin=%t.lib/libprofrewrite.so %s -shared -fPIC -Dmain=unused -o %t.so
// RUN: env -u LD_RUN_PATH %clang -fplugin=%t.lib/libprofrewrite.so %s %t.so -o %t
// RUN: env LD_LIBRARY_PATH=%build/lib %t 2>&1 | FileCheck %s
// RUN: env -u LD_RUN_PATH %clang -fplugin=%t.lib/libprofrewrite.so %s -shared -fPIC -Dmain=unused -o %t.so
// RUN: %t 2>&1 | FileCheck %s --check-prefix=NO-RUNTIME --implicit-check-not=prof:
// NO-RUNTIME: prof: cannot load {{.*}}libprofrt.so.1, so the program runs unprofiled
// NO-RUNTIME-NEXT: ran
#include "testing.h"

PROF static void work(void) { puts("ran"); }

int main(void) { work(); }
