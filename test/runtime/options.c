// Options ignore case and spaces, and a mistake gets a warning and the default.
// RUN: %clang %plugin %s -o %t
// RUN: env PROF_HELP=Yes %t 2>&1 | FileCheck %s --check-prefix=HELP
// HELP: PROF_ENABLE 1
// HELP: PROF_SYNC device {{.*}}device, all or none
// HELP: Ranges:
//
// RUN: env PROF_ENABLE=' OFF ' %t 2>&1 | count 0
// RUN: env PROF_REPORT=None %t 2>&1 | count 0
// RUN: env PROF_SORT=' Count' %t 2>&1 | %labels | grep -Fx 'many|also|slow'
// RUN: env PROF_SORT=label %t 2>&1 | %labels | grep -Fx 'also|many|slow'
// RUN: env PROF_SORT=total PROF_LIMIT=1 %t 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: Label
// LIMIT-NEXT: slow 1
// LIMIT-EMPTY:
// LIMIT-NEXT: Note: the limit hides 2 of 3 rows
//
// RUN: env PROF_ENABLE=maybe PROF_LIMIT=-1 PROF_REPORT=table,tre PROF_SYCN=none prof_sort=count \
// RUN:   PROF_DIR=x PROFILE=x PROF_SORT= %t 2> %t.out
// RUN: FileCheck %s --check-prefix=BAD --implicit-check-not=prof: < %t.out
// RUN: %labels < %t.out | grep -Fx 'also|slow|many'
// BAD-DAG: prof: PROF_ENABLE=maybe is not valid, so the default is used; it takes 1/0, on/off
// BAD-DAG: prof: PROF_LIMIT=-1 is not valid
// BAD-DAG: prof: PROF_REPORT=table,tre is not valid
// BAD-DAG: prof: PROF_SYCN=none is not an option, and is ignored; did you mean PROF_SYNC?
// BAD-DAG: prof: prof_sort=count is not an option, and is ignored; did you mean PROF_SORT?
#include "testing.h"

PROF static void also(void) {}
PROF static void many(void) {}

// It outlasts the other two however long they take.
PROF static void slow(double also_ms) {
  many();
  many();
  sleep_ms((long)also_ms + 2);
}

int main(void) {
  double start = now_ms();
  also();
  slow(now_ms() - start);
}
