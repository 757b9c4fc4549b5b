// Patterns select functions, outside system headers, and a bad argument lists the good ones.
// RUN: %clang %plugin -isystem %S/Inputs/system %s -o %t %arg-functions='*'
// RUN: %t 2>&1 | %labels | FileCheck %s --check-prefix=ALL
// ALL: {{^}}main|parse_a|parse_b|emit|marked|in_header|marked_in_system_header{{$}}
//
// RUN: %clang %plugin -isystem %S/Inputs/system %s -o %t %arg-functions='parse_*' \
// RUN:   %arg-functions=emit %arg-exclude='*_b' %arg-exclude='marked*'
// RUN: %t 2>&1 | %labels | FileCheck %s --check-prefix=SOME
// SOME: {{^}}parse_a|emit|marked|marked_in_system_header{{$}}
//
// RUN: %clang %plugin -isystem %S/Inputs/system %s -o %t %arg-files='Inputs/*.h'
// RUN: %t 2>&1 | %labels | FileCheck %s --check-prefix=FILES
// FILES: {{^}}marked|in_header|marked_in_system_header{{$}}
//
// RUN: %clang %plugin -isystem %S/Inputs/system -c %s -o %t.o %arg-verbose 2>&1 \
// RUN:   | FileCheck %s --check-prefix=VERBOSE
// VERBOSE: arguments.c:{{.*}} remark: profrewrite: function 'marked' (marked) is a range
//
// RUN: not %clang %plugin -c %s -o %t.o %arg-function=x %arg-default=no %arg-files= 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BAD
// BAD: error: profrewrite: unknown argument 'function=x'; the valid ones are functions=GLOB, files=
// BAD: unknown argument 'default=no'
// BAD: unknown argument 'files='
#include <library.h>

#include "Inputs/project.h"

static void parse_a(void) {}
static void parse_b(void) {}
static void emit(void) {}
__attribute__((annotate("prof"))) static void marked(void) {}
__attribute__((annotate("prof.skip"))) static void parse_skipped(void) {}

int main(void) {
  parse_a();
  parse_b();
  emit();
  marked();
  parse_skipped();
  in_header();
  in_system_header();
  marked_in_system_header();
}
