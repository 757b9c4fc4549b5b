// Past each limit there is one warning, the excess goes to (other), and the program goes on.
// RUN: %clang %plugin -O2 %s -o %t %link -pthread
// RUN: %t labels 2>&1 | FileCheck %s --check-prefix=LABELS --implicit-check-not=prof:
// LABELS: prof: reached the limit of 250000 labels made at run time
// LABELS: {{^}}249999 1
// LABELS-NEXT: (other) 7
//
// RUN: %t markers 2>&1 | FileCheck %s --check-prefix=MARKERS --implicit-check-not=prof:
// MARKERS: prof: reached the limit of 250000 markers open on one thread
// MARKERS: open 250000
// MARKERS-NEXT: (other) 7
// MARKERS-NOT: still open
//
// RUN: %t spans 2>&1 | FileCheck %s --check-prefix=SPANS --implicit-check-not=prof:
// SPANS: prof: reached the limit of 1000000 spans and coroutines in progress
// SPANS: span 1000000
// SPANS-NEXT: (other) 7 - - - -
//
// RUN: env PROF_REPORT=table,tree PROF_SORT=count %t nodes 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NODES --implicit-check-not=prof:
// NODES: prof: reached the limit of 1000000 call tree nodes on one thread
// NODES: {{^}}0 1201
// NODES: Call tree:
// NODES: (other) 441200
//
// RUN: %t memory 2> %t.out && FileCheck %s --check-prefix=MEMORY --implicit-check-not=prof: < %t.out
// RUN: awk '$2 ~ /^[0-9]+$/ { calls += $2 } END { exit calls != 200000 }' %t.out
// MEMORY: prof: out of memory
// MEMORY: (other)
#include <prof/prof.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "testing.h"

enum { EXCESS = 7 };

static void mark(void (*begin_or_end)(const char *), int number) {
  char label[16];
  snprintf(label, sizeof label, "%d", number);
  begin_or_end(label);
}

static void use_labels(int first, int end) {
  for (int i = first; i < end; i++) {
    mark(prof_begin, i);
    mark(prof_end, i);
  }
}

static void use_up_memory(void) {
  setrlimit(RLIMIT_AS, &(struct rlimit){256 << 20, 256 << 20});
  for (size_t size = 1 << 20; size >= 4096; size /= 2)
    while (mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) {}
}

int main(int argc, char **argv) {
  REQUIRE(argc == 2);
  if (!strcmp(argv[1], "labels")) use_labels(0, 250000 + EXCESS);
  if (!strcmp(argv[1], "markers")) {
    for (int i = 0; i < 250000 + EXCESS; i++) prof_begin("open");
    for (int i = 0; i < 250000 + EXCESS; i++) prof_end("open");
  }
  if (!strcmp(argv[1], "spans"))
    for (int i = 0; i < 1000000 + EXCESS; i++) prof_span_begin("span");
  for (int i = 0; !strcmp(argv[1], "nodes") && i < 1200; i++) {
    mark(prof_begin, i);
    use_labels(0, 1200);
    mark(prof_end, i);
  }
  if (!strcmp(argv[1], "memory")) {
    use_labels(0, 20000);
    use_up_memory();
    use_labels(20000, 200000);
  }
}
