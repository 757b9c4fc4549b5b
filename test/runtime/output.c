// Output files: their names, and what happens when they cannot be written.
// RUN: rm -rf %t && mkdir %t && cd %t && %clang %plugin %s -o app %link
// RUN: env PROF_OUTPUT='a/b/%%h-%%r-%%s-%%t-100%%%%.TXT' ./app
// RUN: ls a/b | grep -xE "$(uname -n)-0-0-$(date -u +%%Y)[0-9]{4}-[0-9]{6}-100%%.TXT"
//
// RUN: env PROF_OUTPUT=kin/run.csv,kin/%%p.json ./app children
// RUN: ls kin | sed 's/[0-9][0-9]*/N/' | sort | uniq -c | FileCheck %s --check-prefix=KIN
// RUN: grep '^work,1,' kin/run_timing.csv
// KIN: 3 N.json
// KIN-DAG: 2 run.pN_timing.csv
// KIN-DAG: 1 run_timing.csv
//
// RUN: env PROF_OUTPUT=folder/ ./app children && prof report folder/profile.json | grep work
// RUN: ls folder | sed 's/[0-9][0-9]*/N/' | sort | uniq -c | FileCheck %s --check-prefix=FOLDER
// RUN: grep '^work' folder/profile.txt && grep -x '<!doctype html>' folder/profile.html
// FOLDER-DAG: 1 profile.html
// FOLDER-DAG: 2 profile.pN.html
// FOLDER-DAG: 2 profile.pN.json
// FOLDER-DAG: 2 profile.pN.txt
// RUN: env PROF_OUTPUT=job/ PROF_RANKS=all OMPI_COMM_WORLD_RANK=3 ./app && ls job/profile.r3.html
//
// RUN: env PROF_OUTPUT=signal.json,signal.html %ending ./app signal
// RUN: grep '"signal": "SIGTERM"' signal.json && grep '"signal": "SIGTERM"' signal.html
//
// RUN: echo earlier > kept.json && env PROF_OUTPUT=kept.json ./app full 2>&1 \
// RUN:   | FileCheck %s -DWHY='kept.json: File too large'
// RUN: grep -x earlier kept.json && ls -A | not grep tmp
// RUN: env PROF_OUTPUT=kept.json/run.json ./app 2>&1 | FileCheck %s -DWHY='run.json: Not a directory'
// CHECK: prof: cannot write {{.*}}[[WHY]]
// CHECK: work 1
//
// RUN: ln -s kept.json link.json && env PROF_OUTPUT=link.json ./app && grep '"work"' kept.json
// RUN: ln -s /dev/stdout out.txt && echo before > log && env PROF_OUTPUT=out.txt ./app >> log
// RUN: grep before log && grep work log
// RUN: env PROF_OUTPUT=run.xml ./app 2>&1 | grep 'prof: PROF_OUTPUT=run.xml is not valid.*\.json'
// RUN: env PROF_OUPUT=run.json ./app 2>&1 | grep 'did you mean PROF_OUTPUT'
// RUN: ./app save 2>&1 | grep 'prof_save("saved") writes nothing' && grep '"running"' saved.json
// RUN: grep '"running"' saved.html && grep '"running"' later/profile.html
#include <errno.h>
#include <prof/prof.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "testing.h"

PROF static void work(void) {}

static void make_children(const char *self) {
  for (int starts_afresh = 0; starts_afresh < 2; starts_afresh++) {
    if (fork() == 0) {
      if (starts_afresh) execl(self, self, NULL);
      work();
      work();
      exit(0);
    }
    wait(NULL);
  }
}

int main(int argc, char **argv) {
  const char *scenario = argv[argc - 1];
  work();
  if (!strcmp(scenario, "children")) make_children(argv[0]);
  REQUIRE(chdir("/") == 0);
  if (!strcmp(scenario, "signal")) raise(SIGTERM);
  if (!strcmp(scenario, "full")) setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
  if (!strcmp(scenario, "save"))
    REQUIRE(prof_save("saved.json") == 0 && prof_save("saved") == EINVAL &&
            prof_save("saved.json/inside.json") == ENOTDIR && prof_save("saved.html") == 0 &&
            prof_save("later/") == 0);
}
