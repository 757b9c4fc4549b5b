// Objects of release 0.1 link with today's, from either route and in either order. The plugin's
// stubs share a name, so the first one serves both objects.
// RUN: [[ $(uname -m) == x86_64 ]] || exit 0
// RUN: rm -rf %t && mkdir %t && cd %t && export LD_LIBRARY_PATH=%build/lib
// RUN: %clang %plugin -c %s -o plugin.o && profrewrite gcc -c %s -o launcher.o
// RUN: for old in %source/test/releases/0.1/{plugin,launcher}.o; do \
// RUN:   for new in plugin.o launcher.o; do \
// RUN:     g++ $old $new -o first && g++ $new $old -o second && \
// RUN:     { not ./first; not ./second; } 2>&1 | FileCheck %s --implicit-check-not=prof: || exit; \
// RUN:   done; \
// RUN: done
// CHECK: {{^}}today 1
// CHECK: {{^}}fib 177
// CHECK: {{^}}today 1
// CHECK: {{^}}fib 177
__attribute__((constructor, annotate("prof"))) static void today(void) {}
