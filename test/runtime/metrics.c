// <prof/metrics.h> works as C99 and C++11, and compiles away. In C++ no exception gets lost or
// crosses the runtime.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: gcc -std=c99 -pedantic -Wall -Wextra -Werror %s %link && ./a.out 2>&1 | FileCheck %s
// RUN: grep -F '"status": 3, "metrics": {"a": 1.5, "odd\u000a": "\\xff"}}' new/folder/lines.jsonl
// RUN: %clangxx -std=c++11 -pedantic -Wall -Wextra -Werror -x c++ %s %link
// RUN: ./a.out 2>&1 | FileCheck %s --check-prefixes=CHECK,CXX
// RUN: g++ -std=c++20 -pedantic -Wall -Wextra -Werror -x c++ %s %link
// RUN: ./a.out 2>&1 | FileCheck %s --check-prefixes=CHECK,CXX
// RUN: count 3 < new/folder/lines.jsonl
// RUN: gcc -std=c99 -pedantic -Wall -Wextra -Werror -DPROF_DISABLE %s && ./a.out 2>&1 | count 0
// RUN: g++ -Wall -Wextra -Werror -DPROF_DISABLE -x c++ %s && ./a.out 2>&1 | count 0
#include <prof/metrics.h>
#include <stdio.h>
#include <unistd.h>

static void write_to(const char *path) {
  prof_metrics *metrics = prof_metrics_new(prof_metrics_to_json_lines, prof_json_lines_path(path));
  prof_metrics_enter(metrics);
  prof_metrics_increment(metrics, "a", prof_double(1.5));
  prof_metrics_set(metrics, "odd\n", prof_string("\xff"), 0);
  prof_metrics_exit(metrics, 3);
  prof_metrics_free(metrics);
}

#ifdef __cplusplus
static int throws(const prof_record *record, void * /*context*/) {
  fprintf(stderr, "status %d\n", record->status);
  throw 1;
}

static void use_scopes() {
  prof_metrics *metrics = prof_metrics_new(throws, nullptr);
  { prof::MetricsScope scope(metrics); }
  try {
    prof::MetricsScope scope(metrics);
    throw 2;
  } catch (int) {
    prof_metrics_free(metrics);
  }
}
#endif

int main(void) {
  if (chdir("/") != 0) return 1;
  write_to("new/folder/lines.jsonl");
  // CHECK: prof: cannot append a record to /dev/full: No space left
  // CHECK-NEXT: prof: a metrics callback failed with 28
  write_to("/dev/full");
#ifdef __cplusplus
  // CXX-NEXT: status 0
  // CXX-NEXT: prof: a metrics callback failed
  // CXX-NEXT: status -1
  use_scopes();
#endif
  return 0;
}
