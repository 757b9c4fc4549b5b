// A fatal signal gives the table, names what was open, and still kills. The program's choice wins.
// RUN: %clang %plugin %s -o %t -pthread
// RUN: for name in INT TERM HUP XCPU BUS FPE ILL ABRT SEGV; do \
// RUN:   %ending %t raise $(kill -l $name) 2>&1 | FileCheck %s -DSIGNAL=SIG$name || exit 1; done
// RUN: %ending %t null 2>&1 | FileCheck %s -DSIGNAL=SIGSEGV
// RUN: %ending %t abort 2>&1 | FileCheck %s -DSIGNAL=SIGABRT
// RUN: %ending %t overflow 2>&1 | FileCheck %s -DSIGNAL=SIGSEGV
// RUN: %ending %t thread-overflow 2>&1 | FileCheck %s -DSIGNAL=SIGSEGV
// RUN: %ending %t suspended 2>&1 | FileCheck %s -DSIGNAL=SIGTERM
// CHECK: Ranges:
// CHECK: Note: the program was ended by [[SIGNAL]]
// CHECK-NEXT: Note: still open when the program ended{{.*}}: scenario
// CHECK: {{^}}ended by [[SIGNAL]]
//
// RUN: %ending %t ignored 2>&1 | FileCheck %s --check-prefix=SURVIVES --implicit-check-not=SIG
// RUN: %ending %t chained 2>&1 | FileCheck %s --check-prefix=SURVIVES --implicit-check-not=SIG
// RUN: (trap '' HUP; %ending %t raise 1) 2>&1 | FileCheck %s --check-prefix=SURVIVES
// SURVIVES: scenario 1
// SURVIVES-NEXT: exit status 0
//
// RUN: env PROF_SIGNALS=0 %ending %t raise 15 2>&1 | FileCheck %s --check-prefix=SILENT
// SILENT-NOT: Ranges
// SILENT: ended by SIGTERM
//
// RUN: %ending %t closed-pipe 2>&1 | grep -x 'exit status 0'
// RUN: %ending %t full-pipe 2>&1 | grep -x 'ended by SIGTERM'
//
// RUN: %clang %plugin %s -o %t -pthread -fsanitize=address
// RUN: %ending %t null 2>&1 | grep 'AddressSanitizer: SEGV'
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "testing.h"

static void (*previous)(int);
static int *volatile nowhere;

static void chain(int number) {
  if (previous != SIG_DFL && previous != SIG_IGN) previous(number);
}

PROF static void *overflow(void *above) {
  char frame[64];
  return above ? overflow(frame) : NULL;
}

static void wait_for_blocked_signal(void) {
  sigset_t term, none;
  sigemptyset(&none);
  sigemptyset(&term);
  sigaddset(&term, SIGTERM);
  sigprocmask(SIG_BLOCK, &term, NULL);
  raise(SIGTERM);
  sigsuspend(&none);
}

static void break_standard_error(int is_full) {
  int ends[2];
  REQUIRE(pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) >= 0);
  if (!is_full) {
    close(ends[0]);
    return;
  }
  fcntl(ends[1], F_SETFL, O_NONBLOCK);
  while (write(ends[1], "x", 1) == 1) {}
  fcntl(ends[1], F_SETFL, 0);
  raise(SIGTERM);
}

PROF static void scenario(const char *name, const char *number) {
  pthread_t thread;
  if (!strcmp(name, "raise")) raise((int)strtol(number, NULL, 10));
  if (!strcmp(name, "null")) *nowhere = 1;
  if (!strcmp(name, "abort")) abort();
  if (!strcmp(name, "overflow")) overflow(&thread);
  if (!strcmp(name, "thread-overflow") && !pthread_create(&thread, NULL, overflow, &thread))
    pthread_join(thread, NULL);
  if (!strcmp(name, "suspended")) wait_for_blocked_signal();
  if (strstr(name, "-pipe")) break_standard_error(!strcmp(name, "full-pipe"));
  if (!strcmp(name, "ignored") || !strcmp(name, "chained")) {
    previous = signal(SIGTERM, !strcmp(name, "ignored") ? SIG_IGN : chain);
    raise(SIGTERM);
  }
}

int main(int argc, char **argv) { scenario(argv[1], argv[argc - 1]); }
