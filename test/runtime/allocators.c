// A program's own allocators give peaks with no GPU: for ranges that were open before the first
// call, for overlapping markers, across a jump, and from another thread.
// RUN: %clang %plugin -O2 %s -o %t %link -pthread && %t 2>&1 | FileCheck %s
#include <prof/markers.h>
#include <prof/prof.h>
#include <pthread.h>
#include <setjmp.h>

#include "testing.h"

static jmp_buf back;

static void spike(enum prof_memory memory, size_t bytes) {
  prof_allocated(memory, bytes);
  prof_freed(memory, bytes);
}

static void *spike_on_thread(void *unused) {
  spike(PROF_MEMORY_HOST, 700);
  return unused;
}

PROF static void inner(size_t bytes) { spike(PROF_MEMORY_DEVICE, bytes); }

PROF static void jumps(void) {
  spike(PROF_MEMORY_HOST, 300);
  longjmp(back, 1);
}

PROF static void waits(void) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, spike_on_thread, NULL) == 0);
  pthread_join(thread, NULL);
}

// CHECK: prof: prof_allocated or prof_freed was given memory 0 and 18446744073709551615 bytes
// CHECK: Label Count Total Mean Min Max Allocated Peak HostAlloc HostPeak
// CHECK-NEXT: main 1 {{.*}}s 5.5KiB 4KiB 600B 700B
// CHECK-NEXT: inner 2 {{.*}}s 1.5KiB 1KiB 0B 0B
// CHECK-NEXT: first 1 {{.*}}s 0B 0B 100B 100B
// CHECK-NEXT: second 1 {{.*}}s 0B 0B 200B 100B
// CHECK-NEXT: jumps 1 {{.*}}s 0B 0B 300B 300B
// CHECK-NEXT: waits 1 {{.*}}s 0B 0B 0B 700B
// CHECK-NEXT: span 1 {{.*}}s - - - -
PROF int main(void) {
  prof_allocated(PROF_MEMORY_HOST, (size_t)-1);
  spike(PROF_MEMORY_DEVICE, 4096);
  inner(1024);
  inner(512);

  print("first", true);
  prof_allocated(PROF_MEMORY_HOST, 100);
  print("second", true);
  prof_freed(PROF_MEMORY_HOST, 100);
  print("first", false);
  spike(PROF_MEMORY_HOST, 200);
  print("second", false);

  if (!setjmp(back)) jumps();
  waits();
  prof_span_end(prof_span_begin("span"));
  prof_print(stderr, NULL, 0);
}
